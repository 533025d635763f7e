"""Which files make up a source. Light enough for the Snakefile to call."""

from pathlib import Path

from debias_clr.errors import InputError
from debias_clr.fingerprint import file_digest
from debias_clr.study import Source, Study

SUFFIXES = (".csv", ".csv.gz", ".tsv", ".parquet", ".xlsx", ".xls")
MAX_GIGABYTES = 100
CODE_MAP = "code_to_CCSR"
# Per format: the tables that must be there, then those that may be.
TABLES = {
    "tables": (("stays", "diagnoses", "reports", "vitals"), ()),
    "redcap": (("clinical_notes_dataset", "vitals"), (CODE_MAP,)),
    "eicu": (
        ("patient", "diagnosis", "treatment"),
        ("hospital", "vitalPeriodic", "vitalAperiodic", "nurseCharting", "readingCounts"),
    ),
    "mimic-iv": (
        ("admissions", "patients", "diagnoses_icd", "chartevents"),
        ("icustays", "radiology", "procedures_icd", "d_icd_procedures"),
    ),
}
SUBFOLDERS = {"mimic-iv": ("hosp", "icu", "note")}


def source_files(source: Source) -> dict[str, Path]:
    """The file that holds each table, whatever the letter case of its name."""
    folder, (required, optional) = source.path, TABLES[source.format]
    if not folder.is_dir():
        raise InputError(f"{folder}: source.path must be a folder")
    tables = {table.lower(): table for table in required + optional}
    faults = [
        f"source.{key}: the {source.format} format has no table `{table}`, only "
        f"{', '.join(tables.values())}"
        for key in ("files", "columns")
        for table in getattr(source, key)
        if table not in tables
    ]
    folders = [folder, *(folder / name for name in SUBFOLDERS.get(source.format, ()))]
    present = sorted(path for each in folders if each.is_dir() for path in each.iterdir())
    files = {}
    for key, table in tables.items():
        names = (
            [source.files[key]] if key in source.files else [key + suffix for suffix in SUFFIXES]
        )
        found = [path for path in present if path.name.lower() in names]
        if key in source.files:
            found = [path for path in [folder / names[0]] if path.is_file()]
        if len(found) > 1:
            faults.append(f"{folder}: both {found[0].name} and {found[1].name} exist; keep one")
        elif found and found[0].stat().st_size > MAX_GIGABYTES * 10**9:
            faults.append(f"{found[0].name}: more than {MAX_GIGABYTES} GB, the limit for one file")
        elif found:
            files[table] = found[0]
        elif table in required or key in source.files:
            faults.append(f"{folder}: the {source.format} format needs {' or '.join(names)}")
    if faults:
        raise InputError("\n".join(faults))
    return files


def code_map(study: Study) -> Path | None:
    """The study's `ccsr`, or else the one that came with the export."""
    return study.ccsr or source_files(study.source).get(CODE_MAP)


def data_digests(study: Study) -> dict[str, str]:
    """The SHA-256 of each table that a study reads."""
    files = source_files(study.source) | ({"ccsr": study.ccsr} if study.ccsr else {})
    return {table: file_digest(path) for table, path in files.items()}
