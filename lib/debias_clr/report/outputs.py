"""What a notebook's outputs say that it wrote."""

import json
from pathlib import Path

# The metadata key that marks an output as the writer's. It holds what `make verify` compares.
CHECKED = "debias_clr"
# The files in `public/` of each kind of output, by the key that holds its name.
FILES = {
    "table": ["tables/{}.csv"],
    "view": ["views/{}.md", "views/{}.notes.md", "views/{}.csv"],
    "figure": ["figures/{}.svg", "figures/{}.png"],
    "name": ["findings/{}.json"],
}


def outputs_in(notebook: Path) -> list[dict]:
    """The writer's outputs in an executed notebook, each as its metadata and its `text`."""
    cells = json.loads(notebook.read_bytes())["cells"]
    return [
        output["metadata"][CHECKED] | {"text": "".join(output["data"].get("text/markdown", ""))}
        for cell in cells
        for output in cell.get("outputs", [])
        if CHECKED in output.get("metadata", {})
    ]


def files_of(output: dict) -> list[str]:
    """The paths, from `public/`, that one of those outputs stands for."""
    return [file.format(output[kind]) for kind in FILES if kind in output for file in FILES[kind]]
