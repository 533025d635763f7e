"""A Sphinx extension for the notebooks' pages: links to their files, and a way to save them."""

import base64
import json
from typing import Any

import nbformat
from sphinx.application import Sphinx

from debias_clr.report.outputs import CHECKED, files_of

LINKED = (".csv", ".png", ".svg")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", lay_out)
    app.connect("html-page-context", save_from_the_page, priority=900)  # After the theme's buttons.
    return {"parallel_read_safe": True}


def lay_out(app: Sphinx, page: str, source: list[str]) -> None:
    """Links go above each table and figure, and wording is folded. A saved notebook has neither."""
    if not page.startswith("notebooks/"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    notebook.metadata["html_theme.sidebar_secondary.remove"] = "true"  # Tables need the room.
    for cell in notebook.cells:
        if "wording" in cell.metadata.get("tags", []):
            cell.metadata.tags.append("hide-input")
            cell.metadata["mystnb"] = {"code_prompt_show": "Show how these words are chosen"}
        if cell.cell_type == "code":
            cell.outputs = [part for output in cell.outputs for part in [*_links(output), output]]
    source[0] = nbformat.writes(notebook)


def _links(output: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    written = output.metadata[CHECKED]
    files = [] if "table" in written else sorted(files_of(written))
    links = [
        f"{{download}}`{file[-3:].upper()} </public/{file}>`"
        for file in files
        if file.endswith(LINKED)
    ]
    if not links:
        return []
    return [nbformat.v4.new_output("display_data", {"text/markdown": " ".join(links)})]


def save_from_the_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """A browser shows a link to a file on disk as text, but saves what the page itself holds."""
    if not page.startswith("notebooks/"):
        return
    notebook = app.srcdir / f"{page}.ipynb"
    content = base64.b64encode(notebook.read_bytes()).decode()
    link = {"href": f"data:application/x-ipynb+json;base64,{content}", "download": notebook.name}
    script = f"Object.assign(document.createElement('a'), {json.dumps(link)}).click()"
    for group in context["header_buttons"]:
        for button in group.get("buttons", []):
            if button["label"] == "download-source-button":
                del button["url"]
                button.update(type="javascript", javascript=script.replace('"', "'"))
