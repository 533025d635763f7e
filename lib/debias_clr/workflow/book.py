"""The last job of the workflow: assemble the book, and put it in place whole.

python -m debias_clr.workflow.book
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import nbformat
import yaml

from debias_clr.disk import disk_fault
from debias_clr.folders import Folders, replace_folder
from debias_clr.locks import as_job
from debias_clr.project import project_file
from debias_clr.report.escaping import markdown_text
from debias_clr.report.numbers import write_numbers
from debias_clr.report.outputs import CHECKED, files_of, outputs_in
from debias_clr.study import Study, load_study
from debias_clr.workflow import notebook_pages
from debias_clr.workflow.order import notebooks

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
JUPYTER_BOOK = """
from debias_clr.locks import end_with_run
end_with_run()
from jupyter_book.cli.main import main
main()
"""
NOT_MADE = "Not made in this run."
NOT_RERUN = "This book was built from the committed results. Nothing was rerun."


def build(
    folders: Folders, study: Study, executed: Callable[[str], Path], rerun: bool = True
) -> None:
    """From `public/` and the `executed` notebooks, by name. Unless `rerun`, the book says so."""
    source = folders.private / "book-source"
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(project_file("book"), source)
    shipped = study.source.path == project_file("data", "eicu-demo")
    first, second = ("abstract", "summary") if shipped else ("summary", "abstract")
    (source / f"{first}.md").rename(source / "index.md")
    toc = source / "_toc.yml"
    toc.write_bytes(toc.read_bytes().replace(b"file: second", f"file: {second}".encode()))
    (source / "notebooks").mkdir()
    current = []
    for notebook in notebooks():
        copy_notebook(executed(notebook), source / "notebooks" / f"{notebook}.ipynb")
        outputs = outputs_in(executed(notebook))
        current += [folders.public / file for output in outputs for file in files_of(output)]
    for leftover in set(folders.public.glob("*/*")) - set(current):
        leftover.unlink()
    numbers = write_numbers(folders.public, current, study, rerun)
    shutil.copytree(folders.public, source / "public")
    for page in source.glob("*.md"):
        _leave_out_what_was_not_made(page, numbers)

    settings = yaml.safe_load((source / "_config.yml").read_bytes())
    settings["sphinx"]["config"]["extensions"].append(notebook_pages.__name__)
    settings["parse"]["myst_substitutions"] = {
        chapter: {key: markdown_text(text) for key, text in findings.items()}
        for chapter, findings in numbers.items()
    }
    if not rerun:
        settings["html"] = {"announcement": NOT_RERUN}
    (source / "_config.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    replace_folder(folders.book, render(source, "html"), folders.private / "book-old")
    (folders.top / "book.pdf").unlink(missing_ok=True)


def copy_notebook(executed: Path, destination: Path) -> None:
    """Less all that is not the public writer's: printed text, warnings, values, timings, paths."""
    notebook = nbformat.read(executed, as_version=4)
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if CHECKED in out.get("metadata", {})]
    nbformat.write(notebook, destination)


def render(source: Path, builder: str) -> Path:
    """Run Jupyter Book with warnings as errors."""
    program = [sys.executable, "-X", "utf8", "-c", JUPYTER_BOOK]
    options = ["build", str(source), "--builder", builder, "-W", "--keep-going", "--nitpick"]
    done = subprocess.run(
        [*program, *options], capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        if fault := disk_fault(done.stdout + done.stderr):
            sys.exit(f"Error: {source}: {fault}")
        sys.exit(f"{done.stderr}\nError: the book did not build.")
    return source / "_build" / builder


def _leave_out_what_was_not_made(page: Path, numbers: dict[str, dict]) -> None:
    """Where a notebook no longer makes a result that this page shows, the page says so."""
    text, lacking = page.read_text(encoding="utf-8"), []
    for whole, chapter, key in re.findall(r"(\{\{ (\w+)\.(\w+) \}\})", text):
        if key not in numbers.get(chapter, {}):
            lacking.append(f"{chapter}.{key}")
            text = text.replace(whole, f"*{NOT_MADE}*")
    for whole, file in re.findall(r"(\{download\}`[^`<]*<(public/[^>]+)>`)", text):
        if not (page.parent / file).exists():
            text = text.replace(whole, "")
    for file in re.findall(r"\{(?:figure|include)\} (public/\S+)", text):
        if not (path := page.parent / file).exists():
            lacking.append(file)
            path.parent.mkdir(exist_ok=True)
            path.write_text(_stand_in(path.name), encoding="utf-8")
    page.write_text(text, encoding="utf-8")
    if lacking:
        print(f"{page.name} shows what no notebook made: {', '.join(lacking)}", file=sys.stderr)


def _stand_in(name: str) -> str:
    if name.endswith(".svg"):
        frame = 'xmlns="http://www.w3.org/2000/svg" width="640" height="40"'
        return f'<svg {frame}><text x="10" y="25" fill="grey">{NOT_MADE}</text></svg>'
    return "\n" if name.endswith(".notes.md") else f"| Result |\n| --- |\n| {NOT_MADE} |\n"


if __name__ == "__main__":
    print("Building the book", file=sys.stderr, flush=True)
    results = Folders(Path.cwd())
    with as_job():
        build(results, load_study(os.environ["DEBIAS_CLR_STUDY"]), results.executed)
