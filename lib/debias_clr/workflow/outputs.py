"""What a notebook writes, found from its calls to the public writer."""

import json
import re
from pathlib import Path

from debias_clr.project import project_file

# The metadata key that marks an output as the writer's. It holds what `make verify` compares.
CHECKED = "debias_clr"
FILES = {
    "table": ["tables/{}.csv"],
    "show": ["views/{}.md", "views/{}.notes.md", "views/{}.csv"],
    "figure": ["figures/{}.svg", "figures/{}.png"],
    "findings": ["findings/{}.json"],
}


def notebook_path(notebook: str) -> Path:
    return project_file("notebooks", f"{notebook}.ipynb")


def notebooks() -> list[str]:
    return sorted(path.stem for path in project_file("notebooks").glob("[0-9]*.ipynb"))


def sources(notebook: str, kinds: tuple[str, ...] = ("code",)) -> list[str]:
    return ["".join(cell["source"]) for cell in _cells(notebook) if cell["cell_type"] in kinds]


def committed_outputs() -> list[dict]:
    """What the notebooks in the repository hold for `make verify` to compare with."""
    cells = [cell for notebook in notebooks() for cell in _cells(notebook)]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [
        output["metadata"][CHECKED] for output in outputs if CHECKED in output.get("metadata", {})
    ]


def public_files(notebook: str) -> list[str]:
    """Paths from the study's results folder."""
    calls = _calls(notebook)
    return [f"public/{file.format(name)}" for kind, name in calls for file in FILES.get(kind, [])]


def _cells(notebook: str) -> list[dict]:
    return json.loads(notebook_path(notebook).read_bytes())["cells"]


def _calls(notebook: str) -> list[tuple[str, str]]:
    return re.findall(r"""\breport\.(\w+)\(\s*["'](\w+)["']""", "\n".join(sources(notebook)))
