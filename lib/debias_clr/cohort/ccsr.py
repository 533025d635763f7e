"""ICD codes to the categories of AHRQ's Clinical Classifications Software Refined (CCSR)."""

import re
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from debias_clr.cohort.icd9 import categories_of_icd9, children_of
from debias_clr.cohort.icd_versions import codes_in, version_of
from debias_clr.errors import InputError
from debias_clr.sources.cells import read_cells
from debias_clr.sources.files import HEADER_WITHIN, read_table, snake_case

WHERE = "https://hcup-us.ahrq.gov/toolssoftware/ccsr/dxccsr.jsp"
NOT_OF_A_CODE = r"[^A-Z0-9]"
AHRQ_CODE = "icd_10_cm_code"
AHRQ_CATEGORIES = [f"ccsr_category_{number}_description" for number in range(1, 7)]


class Ccsr:
    """A code map: AHRQ's CSV, the zip that it comes in, or a `Code,Category` table."""

    def __init__(self, path: Path) -> None:
        pairs = _read_zip(path) if path.suffix.lower() == ".zip" else _read(path)
        self._categories: dict[str, set[str]] = {}
        codes = pairs.iloc[:, 0].str.upper().str.replace(NOT_OF_A_CODE, "", regex=True)
        for code, category in zip(codes.tolist(), pairs.iloc[:, 1].tolist(), strict=True):
            self._categories.setdefault(code, set()).add(category)
        self._codes = sorted(self._categories)

    def __len__(self) -> int:
        return len(self._codes)

    def categories(self, cell: str, version: int | None = None) -> list[str]:
        """Every category of the codes in one cell, once each; none if no code is known.

        ICD-9 codes that stand beside an ICD-10 code are taken to be the same diagnosis. A code
        that is in both versions is not known without its `version`.
        """
        found: dict[int, set[str]] = {9: set(), 10: set()}
        for code in codes_in(cell):
            its_version = version or version_of(code)
            if its_version == 9:
                found[9] |= self._from_icd9(code)
            elif its_version == 10:
                found[10] |= self._lookup(_bare(code))
        return sorted(found[10] or found[9])

    def _from_icd9(self, code: str) -> set[str]:
        """A spreadsheet takes 038.10 for a number, and drops the zeros at both its ends."""
        padded = re.sub(r"^\d{1,2}(?=\.)", lambda digits: digits[0].zfill(3), code)
        return categories_of_icd9(_bare(padded), self._lookup)

    def _lookup(self, code: str) -> set[str]:
        """A code that was cut short takes the categories that all its children share."""
        if code in self._categories:
            return self._categories[code]
        children = [self._categories[child] for child in children_of(code, self._codes)]
        return set.intersection(*children) if children else set()


def _bare(code: str) -> str:
    return re.sub(NOT_OF_A_CODE, "", code.upper())


def _is_ahrqs(cells: pd.DataFrame) -> bool:
    return AHRQ_CODE in map(snake_case, cells.head(HEADER_WITHIN).to_numpy().ravel())


def _read(path: Path) -> pd.DataFrame:
    if _is_ahrqs(next(read_cells(path, _is_ahrqs), pd.DataFrame())):
        table = read_table(path, [AHRQ_CODE, AHRQ_CATEGORIES[0]], AHRQ_CATEGORIES)
        pairs = table.melt(AHRQ_CODE)[[AHRQ_CODE, "value"]]
    else:
        pairs = read_table(path, ["code", "category"])
    return pairs.apply(lambda column: column.str.strip("' ")).replace("", None).dropna()


def _read_zip(path: Path) -> pd.DataFrame:
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            tables = [
                name for name in archive.namelist() if re.search(r"(?i)(^|/)\w[^/]*\.csv$", name)
            ]
            if len(tables) != 1:
                raise InputError(f"{path.name}: expected one CSV file inside, as in {WHERE}")
            return _read(Path(archive.extract(tables[0], folder)))
    except zipfile.BadZipFile:
        raise InputError(f"{path.name}: not a zip file; download it again from {WHERE}") from None
