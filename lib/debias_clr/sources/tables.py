"""The `tables` format: four files that a hospital can write with four queries."""

from debias_clr.sources.clock import OPTIONAL, Clock
from debias_clr.sources.export import Export, Tables
from debias_clr.sources.extract import Extract
from debias_clr.sources.files import joined, with_columns
from debias_clr.sources.vital_names import readings

TABLES = Tables(("stays", "diagnoses", "reports", "vitals"))


def read(export: Export) -> Extract:
    later = ["discharged", "gender", "ethnicity", *export.extra]
    stays = export.stays("stays", ["stay_id", "patient_id", "admitted"], later, OPTIONAL)
    clock = Clock(stays, export.source.date_order, export.new)
    diagnoses = export.batches("diagnoses", ["stay_id", "code"], ["icd_version", "time"])
    vitals = export.batches("vitals", ["stay_id", "time", "vital", "value"])
    return Extract(
        stays=clock.stays,
        diagnoses=with_columns(joined(clock.timed(diagnoses)), ["icd_version"]),
        reports=joined(clock.timed(export.batches("reports", ["stay_id", "text"], ["time"]))),
        vitals=readings(clock.timed(vitals), export.source.vitals, strict=True),
        stays_file=export.files["stays"].name,
    )
