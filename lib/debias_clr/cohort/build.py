"""From a study file to its cohort."""

from pathlib import Path

import numpy as np
import pandas as pd

from debias_clr.cohort.cohort import Cohort, with_texts
from debias_clr.cohort.diagnoses import name_diagnoses
from debias_clr.cohort.filters import columns_for, filtered_out
from debias_clr.cohort.groups import assign_groups
from debias_clr.cohort.length_of_stay import label_stays
from debias_clr.cohort.sections import extract_section
from debias_clr.cohort.vitals import ORPHANS, clean_vitals
from debias_clr.errors import InputError
from debias_clr.sources import faults
from debias_clr.sources.export import Export
from debias_clr.sources.extract import Extract
from debias_clr.sources.locate import code_map
from debias_clr.sources.registry import READERS
from debias_clr.sources.values import by_distinct
from debias_clr.study import DEFAULT_GROUPS, Attribute, Filter, Sample, Source, Study, load_study

MAX_STAYS = 1_000_000


def load_cohort(study_yaml: str | Path) -> Cohort:
    """The stays of a study that have a diagnosis and vital signs."""
    return build_cohort(**cohort_settings(load_study(study_yaml)))


def cohort_settings(study: Study) -> dict:
    settings = {key: getattr(study, key) for key in ("source", "attributes", "sample")}
    return settings | {"ccsr": code_map(study), "rules": study.cohort}


def build_cohort(
    source: Source,
    ccsr: Path | None,
    attributes: tuple[Attribute, ...],
    sample: Sample,
    rules: Filter,
    new: bool = False,
    digests: object = None,
) -> Cohort:
    """`new` stays are for a saved pipeline, and need not have ended.

    `digests` is not read: it makes the files' content part of the key of a stored call.
    """
    needed = [*(attribute.column for attribute in attributes), *columns_for(rules)]
    with faults.gathered():
        export = Export(source, [name for name in needed if name not in DEFAULT_GROUPS], new)
        extract = READERS[source.format](export)
        stays = _sampled(extract, sample)
        groups, recorded, conflict = assign_groups(stays, attributes, extract.stays_file)
        stays = stays.assign(**groups)
        # Each cleaning rule, with how many rows of each stay it applied to.
        notes: dict[str, pd.Series] = {}
        diagnoses, reports = _texts(extract, stays, ccsr, notes)
        failing = diagnoses.pop("heart_failure")
        stays["heart_failure"] = stays["stay_id"].isin(diagnoses["stay_id"][failing])

        exclusions = filtered_out(stays, extract.diagnoses, rules)
        exclusions |= {} if new else {"No discharge yet": stays["los_days"].isna()}
        exclusions["Discharged before admission"] = stays["los_days"] < 0
        exclusions["No diagnosis"] = ~stays["stay_id"].isin(diagnoses["stay_id"])
        candidates = stays["stay_id"][~np.any(list(exclusions.values()), axis=0)]
        vitals = _vitals(extract, stays, candidates, new, notes)
        exclusions["No vital signs"] = ~stays["stay_id"].isin(vitals["stay_id"].cat.categories)
    for name in groups:
        item = f"Stays with {name} set to unknown: the patient's stays disagree"
        notes[item] = stays["stay_id"][conflict[name]].value_counts()

    reason = pd.Categorical.from_codes(
        np.select(list(exclusions.values()), range(len(exclusions)), -1), list(exclusions)
    )
    kept = stays[reason.isna()].sort_values("stay_id")
    if kept.empty:
        causes = ", ".join(reason.dropna().unique()).lower()
        raise InputError(f"{extract.stays_file}: no stay enters the cohort ({causes})")

    def of_kept(events: pd.DataFrame) -> pd.DataFrame:
        return events[events["stay_id"].isin(kept["stay_id"])].reset_index(drop=True)

    diagnoses, reports = of_kept(diagnoses[~failing]), of_kept(reports)
    return Cohort(
        stays=with_texts(label_stays(kept), diagnoses, reports).reset_index(drop=True),
        vitals=vitals,
        diagnoses=diagnoses,
        reports=reports,
        excluded=stays.assign(reason=reason).dropna(subset="reason").reset_index(drop=True),
        recorded=recorded.loc[kept.index].reset_index(drop=True),
        notes=_tally(notes, stays.set_index("stay_id")["patient_id"]),
        icu_only=extract.icu_only,
        stand_in_reports=extract.stand_in_reports,
        reading_counts=extract.reading_counts,
    )


def _sampled(extract: Extract, sample: Sample) -> pd.DataFrame:
    stays = extract.stays
    if stays.empty and not faults.any_fault():
        raise InputError(f"{extract.stays_file}: the table has no rows")
    if sample.patients:
        everyone = sorted(stays["patient_id"].dropna().unique())
        drawn = np.random.default_rng(sample.seed).permutation(everyone)[: sample.patients]
        stays = stays[stays["patient_id"].isin(drawn)]
    if len(stays) > MAX_STAYS:
        raise InputError(
            f"{extract.stays_file}: {len(stays):,} stays, and the limit is {MAX_STAYS:,}. "
            "Draw fewer with `sample: {patients: N}` in the study file"
        )
    return stays


def _texts(
    extract: Extract, stays: pd.DataFrame, ccsr: Path | None, notes: dict[str, pd.Series]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    def own(kind: str, events: pd.DataFrame) -> pd.DataFrame:
        orphan = ~events["stay_id"].isin(extract.stays["stay_id"])
        _check_links(kind, len(events), orphan.sum(), extract.stays_file)
        notes[f"Rows of {kind} dropped: no such stay"] = events["stay_id"][orphan].value_counts(
            dropna=False
        )
        return events[events["stay_id"].isin(stays["stay_id"])]

    def written(events: pd.DataFrame, item: str) -> pd.DataFrame:
        notes[item] = events["stay_id"][events["text"].isna()].value_counts()
        return events.dropna(subset="text")

    named = extract.diagnoses.columns.intersection(["code", "name"])
    listed = own("diagnoses", extract.diagnoses).dropna(subset=named, how="all")
    diagnoses = written(name_diagnoses(listed, ccsr), "Diagnoses dropped: unknown code")
    reports = own("reports", extract.reports).dropna(subset="text")
    if not extract.stand_in_reports:
        sections = by_distinct(reports["text"], lambda texts: texts.map(extract_section))
        reports = reports.assign(text=sections.astype("str"))
    return diagnoses, written(reports, "Reports discarded: no section to keep")


def _vitals(
    extract: Extract,
    stays: pd.DataFrame,
    candidates: pd.Series,
    new: bool,
    notes: dict[str, pd.Series],
) -> pd.DataFrame:
    ends = extract.stays.set_index("stay_id")["end_hours"].sort_index()
    ends = ends.fillna(np.inf) if new else ends
    masks = ends.index.isin(stays["stay_id"]), ends.index.isin(candidates)
    vitals, dropped, read = clean_vitals(extract.vitals, ends, *masks)
    _check_links("vitals", read, dropped[ORPHANS].sum() if read else 0, extract.stays_file)
    notes |= dropped
    return vitals


def _check_links(kind: str, rows: int, orphans: int, stays_file: str) -> None:
    if faults.any_fault():  # An unread column would look like either of these.
        return
    if not rows and kind != "reports":
        faults.fault(f"{kind}: the table has no rows, and every stay needs one")
    elif rows and orphans == rows:
        faults.fault(f"{kind}, column `stay_id`: no id matches one in {stays_file}")


def _tally(notes: dict[str, pd.Series], patient: pd.Series) -> pd.DataFrame:
    rows = []
    for item, counts in notes.items():
        ids = counts.index.to_series()
        rows.append((item, counts.sum(), ids.map(patient).fillna(ids).nunique()))
    return pd.DataFrame(rows, columns=["item", "value", "patients"])
