"""Other kinds of file, batches, and the study's own names."""

import io
import shutil

import pandas as pd
import pytest

from debias_clr import InputError, load_cohort
from debias_clr.cohort import vitals as cleaning
from debias_clr.sources import cells
from debias_clr.sources.locate import data_digests
from debias_clr.study import load_study
from extracts import CLEAN, cohort_of, ward, write_study

SOURCE = {"format": "tables", "path": "extract"}


def same(first, second):
    pd.testing.assert_frame_equal(first.stays, second.stays)
    pd.testing.assert_frame_equal(first.vitals, second.vitals)


def typed(text):
    """Dates as dates and numbers as numbers, as a database or a spreadsheet holds them."""
    table = pd.read_csv(io.StringIO(text), dtype={"stay_id": str})
    dates = table.columns.intersection(["admitted", "discharged", "time"])
    return table.astype(dict.fromkeys(dates, "datetime64[s]"))


def workbook(table, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["A made-up export"]}).to_excel(book, sheet_name="Notes")
        table.to_excel(book, index=False, startrow=2, startcol=1)


def saved_as(folder, suffix, save, tables=CLEAN):
    study = write_study(folder)
    for name, text in tables.items():
        (folder / "extract" / f"{name}.csv").unlink()
        save(typed(text), folder / "extract" / f"{name}{suffix}")
    return load_cohort(study)


@pytest.mark.parametrize(
    ("suffix", "save"),
    [(".xlsx", workbook), (".parquet", pd.DataFrame.to_parquet), (".csv.gz", pd.DataFrame.to_csv)],
)
def test_each_kind_of_file_gives_the_same_cohort(tmp_path, suffix, save):
    tables = CLEAN | {"vitals": CLEAN["vitals"] + "7,2021-03-16 00:00,pulse,60\n"}
    same(cohort_of(tmp_path, tables), saved_as(tmp_path, suffix, save, tables))


@pytest.mark.parametrize(
    ("suffix", "save", "wrapped"),
    [
        (".xlsx", workbook, True),
        (".parquet", pd.DataFrame.to_parquet, True),
        (".csv.gz", pd.DataFrame.to_csv, True),
        (".txt", lambda table, path: table.to_csv(path, sep="|", index=False), False),
    ],
)
def test_a_zip_reads_like_its_folder(tmp_path, suffix, save, wrapped):
    clean, study = cohort_of(tmp_path), tmp_path / "study.yaml"
    saved_as(tmp_path, suffix, save)
    digests = data_digests(load_study(study))
    place = (tmp_path, "extract") if wrapped else (tmp_path / "extract", ".")
    shutil.make_archive(tmp_path / "export", "zip", *place)
    shutil.rmtree(tmp_path / "extract")
    study.write_text(study.read_text().replace("path: extract", "path: export.zip"))
    same(load_cohort(study), clean)
    assert data_digests(load_study(study)) == digests


def test_a_path_that_is_no_folder_and_no_zip_is_refused(tmp_path):
    with pytest.raises(InputError, match="must be a folder, or a zip of one"):
        cohort_of(tmp_path, source=SOURCE | {"path": "extract/stays.csv"})


def test_a_workbook_that_has_lost_digits_or_holds_two_tables_is_refused(tmp_path):
    def rounded(table, path):
        workbook(table.assign(stay_id=[1234567890123456789, 1234567890123459999]), path)

    def twice(table, path):
        with pd.ExcelWriter(path) as book:
            for sheet in "ab":
                table.to_excel(book, sheet_name=sheet)

    for save, message in ((rounded, "has rounded this id"), (twice, "2 sheets hold")):
        (folder := tmp_path / save.__name__).mkdir()
        with pytest.raises(InputError, match=message):
            saved_as(folder, ".xlsx", save, {"stays": CLEAN["stays"]})


def test_batches_and_spill_files_change_nothing(tmp_path, monkeypatch):
    tables = ward(40, "s")
    tables["vitals"] += (
        "s3,2019-07-13 07:00:00,pulse,300\n" * 2 + "s3,2019-07-14 00:00:00,pulse,50\n"
    )
    whole = cohort_of(tmp_path, tables)
    monkeypatch.setattr(cells, "ROWS_AT_ONCE", 27)
    monkeypatch.setattr(cleaning, "STAYS_PER_FILE", 3)
    monkeypatch.setattr(cleaning, "READINGS_AT_ONCE", 5)
    same(cohort_of(tmp_path, tables), whole)
    plain = typed(tables["vitals"]).drop_duplicates().groupby(["stay_id", "time"])["value"].mean()
    assert list(whole.vitals["value"]) == list(plain)


def test_the_study_can_rename_files_columns_and_vitals(tmp_path):
    clean = cohort_of(tmp_path)
    tables = {
        "stays": CLEAN["stays"].replace("gender", "Sex at birth").replace("stay_id", "CSN"),
        "Flow sheet": CLEAN["vitals"].replace("pulse", "Beats") + "7,2021-03-15 10:00,Weight,70\n",
    }
    source = SOURCE | {
        "files": {"vitals": "Flow sheet.csv"},
        "columns": {"stays": {"gender": "Sex at birth", "stay_id": "CSN"}},
        "vitals": {"Beats": "pulse", "Weight": None},
    }
    same(cohort_of(tmp_path, tables, source=source), clean)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"stay": {"gender": "sex"}}, "no table `stay`"),
        ({"stays": {"sex": "gender"}}, "no `sex`. There are stay_id"),
        ({"stays": {"age": "Years"}}, "no column `Years`"),
    ],
)
def test_a_rename_that_matches_nothing_is_an_error(tmp_path, columns, message):
    with pytest.raises(InputError, match=message):
        cohort_of(tmp_path, source=SOURCE | {"columns": columns})


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    study = write_study(tmp_path)
    with (tmp_path / "extract/vitals.csv").open("r+b") as sparse:
        sparse.truncate(101 * 10**9)
    with pytest.raises(InputError, match="more than 100 GB"):
        load_cohort(study)
    (tmp_path / "extract/vitals.csv").unlink()


def test_a_period_is_never_a_whole_date(tmp_path):
    assert set(cohort_of(tmp_path).stays["period"]) == {"2021"}
    stays = (
        CLEAN["stays"]
        .replace("ethnicity", "ethnicity,period")
        .replace("Hispanic", "Hispanic,2021-03-14")
    )
    assert cohort_of(tmp_path, {"stays": stays}).stays["period"][0] == "2021-03"
