"""Digests of all that a notebook's results rest on. Snakemake reruns a rule when one changes."""

import json
from pathlib import Path

from debias_clr.debiasers.own import make_importable
from debias_clr.fingerprint import file_digest, model_digest, text_digest, versions
from debias_clr.perturbation import perturbation_seed
from debias_clr.project import PACKAGE, project_file
from debias_clr.source_code import module_digest, package_digest
from debias_clr.sources.locate import data_digests
from debias_clr.study import Study
from debias_clr.workflow.cells import computing_digest, imported_by
from debias_clr.workflow.order import notebook_path, upstream_of

# The variables that tell a kernel which job it is, and that nbval is running it.
JOB, REPLAYING = "DEBIAS_CLR_JOB", "DEBIAS_CLR_REPLAY"
STATE_FILE = "state"  # Beside what a notebook has saved, its `saved_state`.


def library_files() -> list[Path]:
    """Less the notebooks' own, which an installed wheel holds too, and an editor's hidden ones."""
    paths = (path.relative_to(PACKAGE) for path in sorted(PACKAGE.rglob("[!.]*.py")))
    return [
        PACKAGE / path for path in paths if not {"_project", ".ipynb_checkpoints"} & {*path.parts}
    ]


def study_state(study: Study) -> str:
    """Of the settings, the data, the text model, the user's modules, `lib/` and its packages."""
    make_importable(study.debiasers)
    parts = {
        "settings": study.model_dump(mode="json"),
        "data": data_digests(study),
        "published": file_digest(project_file("data", "published")),
        "model": model_digest(study.text_model),
        "modules": [module_digest(own.module) for own in study.debiasers.values()],
        "library": [file_digest(path) for path in library_files()],
        "versions": versions(),
        "perturbation": perturbation_seed(),
    }
    return text_digest([json.dumps(parts)])


def notebook_state(notebook: str) -> str:
    """Of its cells and what they import, but not of their outputs."""
    cells = json.loads(notebook_path(notebook).read_bytes())["cells"]
    parts = [("".join(cell["source"]), cell["metadata"].get("tags") or []) for cell in cells]
    return text_digest([json.dumps(parts), *_imports_digests(notebook)])


def saved_state(study_digest: str, notebook: str) -> str:
    """Of what `notebook` saves for later ones."""
    behind = [*upstream_of(notebook), notebook]
    imports = [digest for each in behind for digest in _imports_digests(each)]
    return text_digest([study_digest, computing_digest(behind), *imports])


def _imports_digests(notebook: str) -> list[str]:
    """Less those that the study's state covers."""
    covered = {PACKAGE.name, "sklearn", "imblearn", *versions()}
    return [package_digest(name) for name in imported_by(notebook) if name not in covered]
