"""One study never takes another's folder, and a run closes what is private."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from debias_clr import InputError, load_pipeline
from debias_clr.folders import claim_folders, find_folders
from debias_clr.study import load_study
from debias_clr.workflow import launch, verify
from debias_clr.workflow.run import open_run
from extracts import CLEAN, write_study

SAVED = Path(__file__).parent / "saved-pipeline-1/pipeline"
OTHER_STAYS = {"stays": CLEAN["stays"].replace("p2", "p3")}


@pytest.fixture
def root(tmp_path, monkeypatch):
    """The variables that a run sets are put back afterwards."""
    for name in ("STUDY", "STORE", "JOB"):
        monkeypatch.setenv(f"DEBIAS_CLR_{name}", "")
    monkeypatch.setenv("DEBIAS_CLR_RESULTS", str(tmp_path / "results"))
    return tmp_path / "results"


def written(root, place, tables=None, **settings):
    (root.parent / place).mkdir(exist_ok=True)
    return write_study(root.parent / place, tables, **settings)


def claimed(root, file):
    return claim_folders(root, load_study(file), file).top


def save_pipeline(top, name):
    folder = shutil.copytree(SAVED, top / "private/pipeline")
    manifest = json.loads((folder / "pipeline.json").read_bytes())
    manifest["study"]["name"] = name
    (folder / "pipeline.json").write_text(json.dumps(manifest))


def test_names_that_differ_only_in_signs_get_a_folder_each(root):
    names = ["Age >65", "Age <65", "Age _65", "Age ≥65", ".store", "_store", "ward"]
    files = [written(root, str(place), name=name) for place, name in enumerate(names)]
    tops = [claimed(root, file) for file in files]
    assert len(set(tops)) == len(names)
    assert [tops[place].name for place in (0, 4, 6)] == ["Age _65", "_store", "ward"]
    assert [open_run(file).results.top for file in files] == tops
    shutil.rmtree(tops[0])
    assert claimed(root, files[1]) == tops[1]


@pytest.mark.parametrize("names", [("Ward", "ward"), ("\ud55c", "\u1112\u1161\u11ab")])
def test_names_that_the_disk_takes_for_one(root, names):
    first, second = (written(root, str(place), name=name) for place, name in enumerate(names))
    top = claimed(root, first)
    if not (root / names[1]).exists():
        (root / names[1]).symlink_to(top)  # As a Mac's disk answers.
    assert claimed(root, second).resolve() != top
    assert claimed(root, first) == top


def test_a_study_never_gets_the_stores_folder(root, monkeypatch):
    monkeypatch.setenv("DEBIAS_CLR_STORE", str(root / "ward"))
    assert claimed(root, written(root, "a")) != root / "ward"


@pytest.mark.parametrize(
    ("file", "key"),
    [
        ("private/stamps/01_data_prep.json", "settings"),
        ("private/pipeline/pipeline.json", "study"),
        ("public/numbers.json", "study"),
    ],
)
def test_a_folder_from_an_earlier_release_stays_with_its_study(root, file, key):
    path = root / "Age _65" / file
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({key: {"name": "Age >65"}}))
    for place, name in enumerate(("Age <65", "Age _65")):
        assert claimed(root, written(root, str(place), name=name)) != root / "Age _65"
    assert claimed(root, written(root, "own", name="Age >65")) == root / "Age _65"


def test_a_study_file_opens_only_its_own_pipeline(root):
    over, under = written(root, "a", name="Age >65"), written(root, "b", name="Age <65")
    save_pipeline(root / "Age _65", "Age >65")
    with pytest.raises(InputError, match="cannot be loaded"):
        load_pipeline(under)
    save_pipeline(claimed(root, under), "Age <65")
    assert [load_pipeline(file).study.name for file in (over, under)] == ["Age >65", "Age <65"]
    copied_to = written(root, "c")
    save_pipeline(claimed(root, copied_to), "Age >65")
    with pytest.raises(InputError, match="pipeline of another study"):
        load_pipeline(copied_to)


@pytest.mark.parametrize("other", [{"tables": OTHER_STAYS}, {"cohort": {"min_age": 65}}])
def test_a_second_file_with_the_same_name_and_other_stays_is_refused(root, other):
    first, second = written(root, "a"), written(root, "b", **other)
    save_pipeline(claimed(root, first), "ward")
    for use in (launch.run_study, open_run, load_pipeline):
        with pytest.raises(InputError, match="same name and other stays"):
            use(second)


def test_a_study_that_is_edited_refreshed_copied_or_moved_keeps_its_folder(root):
    top = claimed(root, written(root, "a"))
    assert claimed(root, written(root, "a", OTHER_STAYS, cohort={"min_age": 65})) == top
    assert claimed(root, written(root, "copy", OTHER_STAYS, cohort={"min_age": 65})) == top
    (root.parent / "copy").rename(root.parent / "moved")
    assert claimed(root, written(root, "moved")) == top


def test_looking_for_a_folder_makes_none(root):
    assert find_folders(root, load_study(written(root, "a"))).top == root / "ward"
    assert not root.exists()


@pytest.mark.parametrize("start", [launch.run_study, open_run, verify.verify])
def test_a_run_with_nothing_to_do_closes_private_and_the_store(root, monkeypatch, start):
    monkeypatch.setattr(launch, "_snakemake", lambda arguments, on_cluster: None)
    monkeypatch.setattr(verify.sys, "executable", shutil.which("true"))  # In place of nbval.
    monkeypatch.setattr(verify, "compare_run", lambda public: SimpleNamespace(faults=[]))
    monkeypatch.setattr(verify, "report_text", lambda *parts: "")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    folders = [root / "ward/private", root / ".store"]
    for folder in folders:
        folder.mkdir(parents=True)
        folder.chmod(0o775)
    start(written(root, "a"))
    assert [folder.stat().st_mode & 0o777 for folder in folders] == [0o700, 0o700]
