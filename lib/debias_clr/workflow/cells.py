"""Running some of a notebook's cells in this process, chosen by their tags.

`setup` opens the run, and `definitions` holds imports and constants. Cells tagged `view`, `figure`
or `wording` present results, and read nothing but `study` and `report.tables`. Any other computes.
"""

import ast
import json
from collections.abc import Collection, Iterator
from contextlib import suppress

from IPython.core.inputtransformer2 import TransformerManager

from debias_clr.fingerprint import syntax_of, text_digest
from debias_clr.workflow.order import notebook_path

PRESENTING = {"view", "figure", "wording"}


def tags_of(cell: dict) -> set[str]:
    return set(cell.get("metadata", {}).get("tags", []))


def computing_cells(notebook: str) -> list[str]:
    return [code for tags, code in _cells(notebook) if not tags & {"setup", *PRESENTING}]


def presenting_cells(notebook: str, kinds: Collection[str]) -> list[str]:
    """Those with one of these tags, and the definitions; or nothing if it has none of them."""
    cells = _cells(notebook)
    if not any(tags & set(kinds) for tags, _ in cells):
        return []
    return [code for tags, code in cells if tags & {"definitions", *kinds}]


def computing_digest(notebooks: Collection[str]) -> str:
    """Of what these notebooks compute. Prose, plots and comments do not count."""
    cells = [code for notebook in notebooks for code in computing_cells(notebook)]
    return text_digest(ast.dump(syntax_of(code)) for code in cells)


def imported_by(notebook: str) -> list[str]:
    """The packages and modules that its cells import, by their first names."""
    names = set()
    for _, code in _cells(notebook):
        with suppress(SyntaxError):  # Running the cell will say so.
            for node in ast.walk(ast.parse(code)):
                if isinstance(node, ast.Import):
                    names |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and node.module:
                    names.add(node.module)
    return sorted({name.partition(".")[0] for name in names})


def run_cells(notebook: str, cells: list[str], **variables: object) -> Iterator[dict]:
    """Run each cell in turn, starting from these variables. Yields the variables after each."""
    namespace = {"__name__": "__main__", "get_ipython": _NoShell, **variables}
    for code in cells:
        exec(compile(code, f"<{notebook}>", "exec", dont_inherit=True), namespace)
        yield namespace


class _NoShell:
    def run_line_magic(self, name: str, line: str) -> None:
        """Magics such as `%matplotlib inline` are for a notebook that is open."""


def _cells(notebook: str) -> list[tuple[set[str], str]]:
    cells = json.loads(notebook_path(notebook).read_bytes())["cells"]
    to_python = TransformerManager().transform_cell
    return [
        (tags_of(cell), to_python("".join(cell["source"])))
        for cell in cells
        if cell["cell_type"] == "code"
    ]
