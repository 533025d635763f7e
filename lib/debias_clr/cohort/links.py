"""Whether the rows of the other tables find their stays.

Those tables may cover more stays than the stays file lists, so a row with no stay is no fault in
itself.
"""

import pandas as pd

from debias_clr.cohort.losses import FEWEST, most
from debias_clr.sources.distinct import among
from debias_clr.sources.extract import Extract
from debias_clr.sources.faults import any_fault, fault


def check_links(kind: str, rows: pd.Series, extract: Extract, may_be_empty: bool) -> None:
    """`rows` is how many rows the table has for each id."""
    if any_fault():  # An unread column would look like any of these.
        return
    if not rows.sum():
        if not may_be_empty:
            fault(f"{kind}: the table has no rows, and every stay needs one")
        return
    place, stays = f"{kind}, column `stay_id`", pd.Index(extract.stays["stay_id"])
    orphans = rows[~among(rows.index, stays)]
    if _are_respelled(orphans.index.dropna(), rows.index, stays):
        fault(
            f"{place}: some ids match one in {extract.stays_file} but for leading zeros, a final "
            "`.0` or letter case, so their rows would be lost. A spreadsheet may have taken them "
            "for numbers. Export the ids of both files as text"
        )
    elif len(orphans) == len(rows) and not _of_other_stays(kind, rows.index, extract):
        fault(f"{place}: no id matches one in {extract.stays_file}")
    elif kind == "reports":
        check_strangers(kind, rows, extract)


def check_strangers(kind: str, rows: pd.Series, extract: Extract) -> None:
    """An input is lost if most stays lack it while most of its ids are in no other table."""
    ids, stays = rows.index.dropna(), extract.stays["stay_id"]
    strangers = ids[~among(ids, stays)]
    strangers = strangers[~among(strangers, extract.diagnoses["stay_id"])]
    if most(len(strangers), len(ids)) and most((~among(stays, ids)).sum(), len(stays)):
        fault(
            f"{kind}, column `stay_id`: most of these rows' ids match none in "
            f"{extract.stays_file}, and most stays are left without any. Check that both files "
            "use the same ids. To leave those rows out on purpose, take them out of the file"
        )


def _of_other_stays(kind: str, ids: pd.Index, extract: Extract) -> bool:
    """The few stays that are listed may have no report, where stays that are not listed do."""
    return kind == "reports" and bool(among(ids, extract.diagnoses["stay_id"]).any())


def _are_respelled(orphans: pd.Index, ids: pd.Index, stays: pd.Index) -> bool:
    """007 and 7 may be two stays. That is unlikely if 007 then has no row, or if many pair up."""
    if orphans.empty:
        return False
    paired = stays[among(_as_number(stays), _as_number(orphans))]
    return len(paired) >= FEWEST or not among(paired, ids).all()


def _as_number(ids: pd.Index) -> pd.Index:
    """As a spreadsheet leaves an id."""
    return ids.astype("str").str.lower().str.replace(r"^'?0+|^'|[.,]0+$", "", regex=True)
