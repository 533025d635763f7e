"""A stored fit is found again if and only if its arguments and its source are the same."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from debias_clr.keys import keys_of
from debias_clr.store import Store

CELL = """
from dataclasses import dataclass
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

SCALE, unrelated = 2, 1

def helper(X):
    return [value + 1 for value in X if value not in {"a", "b"}]

@dataclass
class Options:
    shift: int = 5

class Base(TransformerMixin, BaseEstimator):
    def transform(self, X):
        return np.array(helper(X)) * SCALE * self.offset + Options().shift

class Mine(Base):
    '''Erases.'''
    floor = 0

    def __init__(self, rank=4):
        super().__init__()
        self.rank = rank

    @property
    def offset(self):
        return 3

    def fit(self, X, y=None):
        '''Fits.'''
        self.fitted_ = True  # A comment.
        return self

debiaser = make_pipeline(Mine(), FunctionTransformer(lambda X: X - 7))
"""
KEY = """
from functools import partial
from debias_clr.keys import keys_of
print(*keys_of([partial(debiaser.fit, [1])]))
"""
MODULE = "from helpers import scale\nclass Mine:\n    def fit(self, X):\n        return scale(X)\n"


def debiaser_of(cell):
    variables = {"__name__": "__main__"}
    exec(cell, variables)
    return variables["debiaser"]


def key_of(cell):
    return keys_of([partial(debiaser_of(cell).fit, np.arange(3))])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("fitted_ = True", "fitted_ = False"),
        ("* SCALE", "/ SCALE"),
        ("SCALE, unrelated = 2", "SCALE, unrelated = 3"),
        ("value + 1", "value + 2"),
        ('"b"}', '"c"}'),
        ("return 3", "return 4"),
        ("floor = 0", "floor = 1"),
        ("shift: int = 5", "shift: int = 6"),
        ("rank=4", "rank=5"),
        ("X - 7", "X - 8"),
    ],
)
def test_an_edit_to_a_cell_changes_the_key(old, new):
    assert old in CELL and key_of(CELL.replace(old, new)) != key_of(CELL)


@pytest.mark.parametrize(
    ("old", "new"),
    [("Erases.", "Other."), ("Fits.", "Other."), ("A comment.", "\n\n"), ("= 2, 1", "= 2, 0")],
)
def test_prose_layout_and_other_variables_do_not(old, new):
    assert old in CELL and key_of(CELL.replace(old, new)) == key_of(CELL)


def test_a_class_from_a_cell_is_fitted_in_workers_once_and_comes_back_whole(tmp_path):
    store = Store(tmp_path, cores=2)

    def fits(cell):
        made = store.each("Fits", lambda n: partial(debiaser_of(cell).fit, np.arange(n)), [2, 3])
        return made[3].transform([1]), {f: f.stat().st_mtime_ns for f in tmp_path.iterdir()}

    first, files = fits(CELL)
    assert first == [2 * 2 * 3 + 5 - 7] and len(files) == 2 and fits(CELL)[1] == files
    assert fits(CELL.replace("return 3", "return 4"))[0] == [2 * 2 * 4 + 5 - 7]


def printed(folder, code):
    return subprocess.run([sys.executable, "-Bc", code], cwd=folder, capture_output=True, text=True)


def test_a_cells_key_is_the_same_in_another_process(tmp_path):
    assert printed(tmp_path, CELL + KEY).stdout == printed(tmp_path, CELL + KEY).stdout != ""


@pytest.mark.parametrize("folder", ["beside", "site-packages"])
def test_a_users_module_counts_with_what_it_imports(tmp_path, folder):
    (home := tmp_path / folder).mkdir()
    (home / "mine.py").write_text(MODULE)
    keys = []
    for helper in ("X * 2", "X * 3", "X * 2"):
        (home / "helpers.py").write_text(f"def scale(X):\n    return {helper}\n")
        if folder == "site-packages":  # There, a package counts whole.
            (home / "mine.py").write_text(MODULE + f"SCALE = '{helper}'")
        keys.append(printed(home, "from mine import Mine\ndebiaser = Mine()" + KEY).stdout)
    assert keys[0] == keys[2] != keys[1]


def test_a_module_that_changes_under_a_kernel_is_not_stored_under_its_new_text(tmp_path):
    (tmp_path / "mine.py").write_text("def double(x):\n    return 2 * x\n")
    code = """
from functools import partial
from pathlib import Path
from debias_clr.store import Store
import mine
print(Store(Path(), 1).result("Fit", partial(mine.double, 1)))
Path("mine.py").write_text("def double(x): return 30 * x")
print(Store(Path(), 1).result("Fit", partial(mine.double, 1)))"""
    done = printed(tmp_path, code)
    assert done.stdout == "2\n" and "mine.py was changed during the run" in done.stderr


def test_nor_is_one_that_changed_between_its_import_and_its_first_fit(tmp_path):
    (tmp_path / "mine.py").write_text("def double(x):\n    return 2 * x\n")
    code = """
import time
from functools import partial
from pathlib import Path
from debias_clr.store import Store
import mine
time.sleep(0.05)
Path("mine.py").write_text("def double(x): return 30 * x")
print(Store(Path(), 1).result("Fit", partial(mine.double, 1)))"""
    assert "mine.py was changed during the run" in printed(tmp_path, code).stderr


def test_a_package_that_a_cell_reaches_into_counts_whole(tmp_path):
    (tmp_path / "ours").mkdir()
    (tmp_path / "ours/__init__.py").touch()
    cell = "import ours.helpers\nclass debiaser:\n    def fit(X): return ours.helpers.SCALE"
    keys = set()
    for scale in (2, 3):
        (tmp_path / "ours/helpers.py").write_text(f"SCALE = {scale}")
        keys.add(printed(tmp_path, cell + KEY).stdout)
    assert len(keys) == 2
