"""Each job's stamp: a small file that changes when, and only when, something that it reads does.

A stamp is the job's input. It also hands the job its settings, frozen when the run began.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from debias_clr.extended_files import extended_folders
from debias_clr.fingerprint import code_digest, file_digest, imports_of, model_digest, text_digest
from debias_clr.folders import write_if_changed
from debias_clr.perturbation import perturbation_seed
from debias_clr.project import project_file
from debias_clr.sources.locate import data_digests
from debias_clr.study import Study
from debias_clr.workflow.outputs import sources


def notebook_stamp(notebook: str, study: Study, settings: Iterable[str], results: Path) -> dict:
    code = re.sub(r"(?m)^\s*[%!].*", "", "\n".join(sources(notebook)))  # Less IPython's magics.
    text = text_digest(sources(notebook, ("code", "markdown")))
    return {"notebook": text} | job_stamp(imports_of(code), study, settings, results)


def job_stamp(modules: Iterable[str], study: Study, settings: Iterable[str], results: Path) -> dict:
    settings = set(settings)
    return {
        "settings": study.model_dump(mode="json", include=settings),
        "code": code_digest(*modules),
        "perturbation": perturbation_seed(),
        "data": data_digests(study),
        "published": file_digest(project_file("data", "published")),
        "model": model_digest(study.text_model) if "text_model" in settings else None,
        "extended": [
            file_digest(folder)
            for folder in extended_folders(results)
            if "extended" in settings and folder.exists()
        ],
    }


def book_stamp(study: Study) -> dict:
    pages = sorted(path for path in project_file("book").rglob("*") if path.is_file())
    return {
        "settings": study.model_dump(mode="json"),
        "pages": text_digest(page.name + file_digest(page) for page in pages),
        "code": code_digest("debias_clr.workflow.book"),
    }


def write_stamp(folder: Path, job: str, stamp: dict) -> str:
    path = folder / "stamps" / f"{job}.json"
    path.parent.mkdir(exist_ok=True)
    write_if_changed(path, json.dumps(stamp, indent=1))
    return str(path.relative_to(folder.parent))
