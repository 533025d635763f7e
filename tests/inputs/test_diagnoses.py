import zipfile

import pytest

from debias_clr import InputError
from debias_clr.cohort.ccsr import Ccsr
from extracts import CODE_MAP, cohort_of

HYPERTENSIVE = ["Heart failure", "Hypertension with complications"]
AHRQ = (
    "'ICD-10-CM CODE','CCSR CATEGORY 1','CCSR CATEGORY 1 DESCRIPTION',"
    "'CCSR CATEGORY 2 DESCRIPTION'\n"
    "'I110','CIR019',Heart failure,\"Hypertension with complications\"\n"
    "'I509','CIR019',Heart failure,\n"
)


@pytest.fixture
def ccsr(tmp_path):
    (tmp_path / "map.csv").write_text(CODE_MAP)
    return Ccsr(tmp_path / "map.csv")


@pytest.mark.parametrize(
    ("cell", "categories"),
    [
        ("I11.0", HYPERTENSIVE),
        (" i110 ", HYPERTENSIVE),
        ("428.0", ["Heart failure"]),
        ("584.9", ["Acute renal failure"]),
        ("401.9", ["Essential hypertension"]),
        ("428.0, I50.9", ["Heart failure"]),
        ("E10.1", ["Diabetes with complication"]),
        ("E84.9", ["Cystic fibrosis"]),
        ("E849", []),
        ("Z99.99", []),
    ],
)
def test_categories(ccsr, cell, categories):
    assert ccsr.categories(cell) == categories


def test_a_stated_version_settles_an_ambiguous_code(ccsr):
    assert (ccsr.categories("E849", 9), ccsr.categories("E849", 10)) == ([], ["Cystic fibrosis"])


def test_ahrqs_layout_is_read_plain_and_zipped(tmp_path):
    (tmp_path / "DXCCSR.csv").write_text(AHRQ)
    with zipfile.ZipFile(tmp_path / "DXCCSR.zip", "w") as archive:
        archive.writestr("DXCCSR.CSV", AHRQ)
        archive.writestr("guide.pdf", "")
    for name in ("DXCCSR.csv", "DXCCSR.zip"):
        assert Ccsr(tmp_path / name).categories("I11.0") == HYPERTENSIVE


def test_the_full_map(exports):
    ccsr = Ccsr(next((exports / "ccsr").iterdir()))
    assert len(ccsr.categories("E11.22")) == 3
    assert set(ccsr.categories("I13.0")) == {*ccsr.categories("I11.0"), "Chronic kidney disease"}
    # As a spreadsheet leaves 038.9 and 428.0.
    assert "Septicemia" in ccsr.categories("38.9") and ccsr.categories("428") == ["Heart failure"]
    assert ccsr.categories("J45") == ["Asthma"]


def test_heart_failure_leaves_the_text_but_the_stay_is_kept(tmp_path):
    stays = cohort_of(tmp_path).stays
    texts = ["Acute renal failure; Hypertension with complications", "no other diagnosis"]
    assert list(stays["diagnosis_text"]) == texts
    assert stays["heart_failure"].all()


def test_a_few_unknown_codes_are_counted_and_many_are_an_error(tmp_path):
    few = "stay_id,code\n007,I10\n007,N179\n7,J189\n7,Q000\n"
    notes = cohort_of(tmp_path, {"diagnoses": few}).notes.set_index("item")["value"]
    assert notes["Diagnoses dropped: unknown code"] == 1
    with pytest.raises(InputError, match="may not be ICD"):
        cohort_of(tmp_path, {"diagnoses": "stay_id,code\n007,22298006\n7,38341003\n"})


def test_codes_without_a_map_say_where_to_get_one(tmp_path):
    with pytest.raises(InputError, match=r"hcup-us\.ahrq\.gov"):
        cohort_of(tmp_path, ccsr=None)
