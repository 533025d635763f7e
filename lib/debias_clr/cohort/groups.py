"""Recorded gender, ethnicity and race as groups. Unknown is missing, never the majority."""

from contextlib import suppress

import pandas as pd

from debias_clr.cohort.group_labels import UnreadLabelError, read_label
from debias_clr.cohort.group_words import RACES
from debias_clr.rounding import MIN_PATIENTS
from debias_clr.sources.faults import fault
from debias_clr.study import DEFAULT_GROUPS, Attribute

SEVERAL = ";"  # Between the boxes that were ticked.


def assign_groups(
    stays: pd.DataFrame, attributes: tuple[Attribute, ...], file: str
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Each stay's groups, each stay's recorded values, and whether its patient's stays conflict.

    A source with no `race` column is taken to record race under `ethnicity`. Where a patient's
    stays disagree, the attribute is missing for all of them.
    """
    wanted = {name: Attribute.model_validate(name) for name in DEFAULT_GROUPS}
    wanted |= {attribute.column: attribute for attribute in attributes}
    recorded, groups = {}, {}
    for name, attribute in wanted.items():
        given = stays[name if name in stays else "ethnicity"].astype("str")
        recorded[name] = given.str.lower().str.replace(r"\s+", " ", regex=True)
        mapping = _mapping(recorded[name], attribute)
        unread = recorded[name].notna() & ~recorded[name].isin(list(mapping))
        if unread.any() and attribute in attributes:
            fault(_how_to_map(recorded[name][unread], stays["patient_id"], attribute, file))
        groups[name] = recorded[name].map(mapping).astype("str")
    table = pd.DataFrame(groups)
    conflict = table.groupby(stays["patient_id"]).transform("nunique") > 1
    return table.mask(conflict), pd.DataFrame(recorded), conflict


def valid_groups(attribute: Attribute) -> list[str]:
    """The two that are compared, and for race all the others too."""
    others = RACES if attribute.column == "race" else DEFAULT_GROUPS.get(attribute.column, ())
    return list(dict.fromkeys([*attribute.groups, *others]))


def _mapping(labels: pd.Series, attribute: Attribute) -> dict[str, str | None]:
    """The group of each label that is understood."""
    mapping = {}
    for label in labels.dropna().unique():
        with suppress(UnreadLabelError):
            mapping[label] = _group(label, attribute)
    return mapping


def _group(label: str, attribute: Attribute) -> str | None:
    if label in attribute.values:
        return attribute.values[label]
    if label in attribute.groups:
        return label
    parts = _parts(label)
    if len(parts) < 2:
        return read_label(label, attribute.column)
    if attribute.values.keys().isdisjoint(parts):
        with suppress(UnreadLabelError):  # As a whole first: "White;Hispanic" is one race.
            return read_label(label, attribute.column)
    groups = {_group(part, attribute) for part in parts}
    return groups.pop() if len(groups) == 1 else None


def _parts(label: str) -> list[str]:
    return [part.strip() for part in label.split(SEVERAL) if part.strip()]


def _how_to_map(unread: pd.Series, patient: pd.Series, attribute: Attribute, file: str) -> str:
    parts = unread.map(_parts).explode()
    parts = parts[~parts.isin(list(_mapping(parts, attribute)))]
    patients = patient.loc[parts.index].groupby(parts.to_numpy()).nunique()
    quoted = [
        part for part, count in patients.items() if len(str(part)) <= 2 or count >= MIN_PATIENTS
    ]
    rows = ", ".join(map(str, unread.drop_duplicates().index[:10]))
    entries = ", ".join(f"{value!r}: GROUP" for value in quoted[:10] or ["VALUE"])
    first, second, *others = valid_groups(attribute)
    uncompared = f"{', '.join(others)} or " if others else ""
    return (
        f"{file}, column `{attribute.column}`, data row {rows}: not a group that is known by name. "
        f"Under `attributes:` write `{{column: {attribute.column}, values: {{{entries}}}}}`, "
        f"where GROUP is {first} or {second}, which are compared; {uncompared}any other group's "
        "name; or null for unknown"
    )
