"""The last job of the workflow: assemble the book, and put it in place whole.

python -m debias_clr.workflow.book STAMP
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from debias_clr.disk import disk_fault
from debias_clr.folders import Folders
from debias_clr.project import project_file
from debias_clr.report.escaping import markdown_text
from debias_clr.report.numbers import write_numbers
from debias_clr.study import Study
from debias_clr.workflow import notebook_pages
from debias_clr.workflow.job import as_job
from debias_clr.workflow.outputs import notebooks, public_files
from debias_clr.workflow.shareable import copy_notebook

JUPYTER_BOOK = """
from debias_clr.workflow.locks import end_with_run
end_with_run()
from jupyter_book.cli.main import main
main()
"""


def build(folders: Folders, study: Study) -> None:
    source = folders.private / "book-source"
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(project_file("book"), source)
    shipped = study.source.path == project_file("data", "eicu-demo")
    first, second = ("abstract", "summary") if shipped else ("summary", "abstract")
    (source / f"{first}.md").rename(source / "index.md")
    toc = source / "_toc.yml"
    toc.write_bytes(toc.read_bytes().replace(b"file: second", f"file: {second}".encode()))
    (source / "notebooks").mkdir()
    for notebook in notebooks():
        name = f"notebooks/{notebook}.ipynb"
        copy_notebook(folders.private / name, source / name)
    current = [folders.top / file for notebook in notebooks() for file in public_files(notebook)]
    for leftover in set(folders.public.glob("*/*")) - set(current):
        leftover.unlink()
    numbers = write_numbers(folders.public, current, study)
    shutil.copytree(folders.public, source / "public")

    settings = yaml.safe_load((source / "_config.yml").read_bytes())
    settings["sphinx"]["config"]["extensions"].append(notebook_pages.__name__)
    settings["parse"]["myst_substitutions"] = {
        chapter: {key: markdown_text(text) for key, text in findings.items()}
        for chapter, findings in numbers.items()
    }
    (source / "_config.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    html = render(source, "html")
    old = folders.private / "book-old"
    shutil.rmtree(old, ignore_errors=True)
    if folders.book.exists():
        folders.book.rename(old)
    html.rename(folders.book)
    shutil.rmtree(old, ignore_errors=True)
    (folders.top / "book.pdf").unlink(missing_ok=True)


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


if __name__ == "__main__":
    print("Building the book", file=sys.stderr, flush=True)
    stamp = Path(sys.argv[1]).resolve()
    settings = json.loads(stamp.read_bytes())["settings"]
    with as_job():
        build(Folders(stamp.parents[2]), Study.model_validate(settings))
