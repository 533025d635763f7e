"""`make accept`: put a finished run's outputs into the committed notebooks and the README."""

import json
import re
import shutil
import textwrap

from debias_clr.errors import InputError
from debias_clr.extended_files import extended_folders
from debias_clr.folders import Folders
from debias_clr.perturbation import VARIABLE, perturbation_seed
from debias_clr.project import project_file
from debias_clr.study import Study
from debias_clr.workflow.outputs import notebook_path, notebooks
from debias_clr.workflow.shareable import copy_notebook

BLOCK = re.compile(r"(?<=<!-- findings -->\n).*(?=<!-- /findings -->)", re.DOTALL)


def accept(study: Study, folders: Folders) -> None:
    if not study.public_data:
        raise InputError("Only a study with `public_data: true` may be written into the repository")
    if perturbation_seed() is not None:
        raise InputError(
            f"A perturbed run may not be written into the repository: unset {VARIABLE}"
        )
    for notebook in notebooks():
        copy_notebook(folders.private / "notebooks" / f"{notebook}.ipynb", notebook_path(notebook))
    shutil.copyfile(folders.public / "figures/trade_off.svg", project_file("docs", "headline.svg"))
    made, committed = extended_folders(folders.top)
    if made.exists():
        shutil.copytree(made, committed, dirs_exist_ok=True)
    numbers, readme = (
        json.loads((folders.public / "numbers.json").read_bytes()),
        project_file("README.md"),
    )
    text = BLOCK.sub(lambda _: readme_findings(numbers), readme.read_text(encoding="utf-8"))
    readme.write_text(text, encoding="utf-8")


def readme_findings(numbers: dict[str, dict[str, str]]) -> str:
    """Every finding whose key has `brief` in it."""
    briefs = [text for part in numbers.values() for key, text in part.items() if "brief" in key]
    return "".join(
        textwrap.fill(f"- {text}", 100, subsequent_indent="  ", break_on_hyphens=False) + "\n"
        for text in briefs
    )
