"""Recorded gender, ethnicity and race as groups. Unknown is missing, never the majority."""

import re

import pandas as pd

from debias_clr.sources.faults import fault
from debias_clr.study import DEFAULT_GROUPS, MIN_PATIENTS, Attribute

UNKNOWN = (
    r"unknown|unable|declin|refus|not (?:specified|recorded|reported|stated|known|available)"
    r"|prefer not|unspecified|missing|^(?:u|unk|none|\?|-+)$"
)
OTHER = r"^other|multi|mixed|two or more|more than one|portuguese|south american"
NOT_HISPANIC = r"\b(?:not|non)[\s_-]*(?:of )?(?:hispanic|latin)"
HISPANIC = r"hispanic|latin[oax]"
RACES = {
    "black": r"\bblack|african[ -]american",
    "white": r"(?<!non-)(?<!non )\bwhite|caucasian",
    "asian": r"\basian",
    "native american": r"native american|american indian|alaska",
    "pacific islander": r"hawaiian|pacific island",
}
# The first pattern that matches a recorded value gives its group.
RULES: dict[str, list[tuple[str, str | None]]] = {
    "gender": [
        (r"^(?:f|female|woman)$", "female"),
        (r"^(?:m|male|man)$", "male"),
        (rf"{UNKNOWN}|^(?:other|x|o|non-?binary)$", None),
    ],
    "ethnicity": [
        (NOT_HISPANIC, "non-hispanic"),
        (HISPANIC, "hispanic"),
        ("|".join(RACES.values()), "non-hispanic"),
        (f"{UNKNOWN}|{OTHER}", None),
    ],
    "race": [
        (r"^(?:multi|mixed)", None),
        *((pattern, race) for race, pattern in RACES.items()),
        (f"{HISPANIC}|{UNKNOWN}|{OTHER}", None),
    ],
}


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
        mapping, unread = _mapping(recorded[name], attribute)
        if unread and attribute in attributes:
            fault(_how_to_map(stays, recorded[name], unread, attribute, file))
        groups[name] = recorded[name].map(mapping).astype("str")
    table = pd.DataFrame(groups)
    conflict = table.groupby(stays["patient_id"]).transform("nunique") > 1
    return table.mask(conflict), pd.DataFrame(recorded), conflict


def _mapping(recorded: pd.Series, attribute: Attribute) -> tuple[dict[str, str | None], list[str]]:
    values = sorted(recorded.dropna().unique())
    mapping = {group: group for group in attribute.groups} | attribute.values
    for value in values:
        # A column of the study's own keeps its labels.
        for pattern, group in RULES.get(attribute.column, [(UNKNOWN, None), ("", value)]):
            if re.search(pattern, value):
                mapping.setdefault(value, group)
    return mapping, [value for value in values if value not in mapping]


def _how_to_map(
    stays: pd.DataFrame, recorded: pd.Series, unread: list[str], attribute: Attribute, file: str
) -> str:
    patients = stays["patient_id"].groupby(recorded).nunique()
    quoted = [value for value in unread if len(value) <= 2 or patients[value] >= MIN_PATIENTS]
    rows = ", ".join(map(str, recorded[recorded.isin(unread)].drop_duplicates().index[:10]))
    entries = ", ".join(f"{value!r}: GROUP" for value in quoted[:10] or ["VALUE"])
    return (
        f"{file}, column `{attribute.column}`, data row {rows}: not a group that is known by name. "
        f"Under `attributes:` write `{{column: {attribute.column}, values: {{{entries}}}}}`, "
        f"where GROUP is {', '.join(attribute.groups)} or null for unknown"
    )
