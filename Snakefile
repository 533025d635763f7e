"""The study's workflow. Start it with `make`, or with `debias-clr run STUDY`.

`notebooks/order.yaml` lists the notebooks. Each depends on its own cells, on the notebooks that it
needs, on all of `lib/` and on the study. Fits are stored, so a notebook that reruns is quick.
"""

import os
import sys
from pathlib import Path

from debias_clr.folders import claim_folders, results_root
from debias_clr.locks import end_jobs_on_signals
from debias_clr.project import DEFAULT_STUDY, project_file
from debias_clr.study import load_study
from debias_clr.workflow.order import notebook_path, notebooks
from debias_clr.workflow.state import library_files, notebook_state, study_state

study_file = Path(os.environ.get("DEBIAS_CLR_STUDY") or DEFAULT_STUDY).resolve()
study = load_study(study_file)
folders = claim_folders(results_root(Path.cwd()), study, study_file)
os.environ.update(DEBIAS_CLR_STUDY=str(study_file), DEBIAS_CLR_RESULTS=str(folders.top.parent))

EXECUTED = "private/notebooks/{}.ipynb"
STUDY_STATE = study_state(study)
PAGES = sorted(path for path in project_file("book").rglob("*") if path.is_file())
RUN_NOTEBOOK = "{params.python:q} -m debias_clr.workflow.notebook {params.notebook} {params.state} {threads} {log}"

# Under a cluster's profile, papermill first runs a costly notebook once for each of these parts.
TEXT_JOBS = config.get("text_jobs", 0)
PARTS = {
    "text_shards": expand("share={share}/shares={shares}", share=range(TEXT_JOBS), shares=TEXT_JOBS),
    "paper_fits": expand("attribute={a}/split={s}", a=study.attribute_names, s=study.splits),
    "leakage_fits": expand("attribute={a}/split={s}", a=study.attribute_names, s=study.leakage.splits),
}


def inputs_of(notebook):
    files = [EXECUTED.format(each) for each in notebooks()[notebook]["needs"]]
    if notebook == "12_verdict":  # It shows the tables of `make extended`, and says if they are old.
        files += [file for folder in folders.extended for file in sorted(folder.glob("*"))]
        files.append(notebook_path("extended"))
    return [*files, *library_files(), study_file]


def parts_of(notebook):
    kind = notebooks()[notebook]["spreads"]
    return [f"private/{kind}/{notebook}/{part}" for part in PARTS[kind]] if kind and TEXT_JOBS else []


def state_of(notebook):
    return f"{STUDY_STATE}-{notebook_state(notebook)}"


workdir: folders.top


# On SIGTERM, Snakemake's own handler would wait for the running notebook to finish.
onstart:
    end_jobs_on_signals()


# The notebooks are named too, so that one whose results were deleted runs again.
rule all:
    input:
        [EXECUTED.format(notebook) for notebook in notebooks()],
        "book/index.html",


rule book:
    input:
        [EXECUTED.format(notebook) for notebook in notebooks()],
        lambda wildcards: PAGES,
    output:
        "book/index.html",
        "public/numbers.json",
    params:
        python=sys.executable,
    shell:
        "{params.python:q} -m debias_clr.workflow.book"


# On one machine the notebooks run in order, one at a time, and each spreads its fits over the cores.
for place, notebook in enumerate(notebooks()):

    rule:
        name:
            notebook
        input:
            lambda wildcards, notebook=notebook: inputs_of(notebook) + parts_of(notebook),
        output:
            EXECUTED.format(notebook),
            directory(f"private/saved/{notebook}"),
        log:
            f"private/logs/{notebook}.ipynb",
        priority: len(notebooks()) - place
        threads: workflow.cores
        params:
            python=sys.executable,
            notebook=notebook,
            state=state_of(notebook),
        shell:
            RUN_NOTEBOOK


for kind in PARTS if TEXT_JOBS else []:

    rule:
        name:
            kind
        input:
            lambda wildcards: inputs_of(wildcards.notebook),
        output:
            touch(f"private/{kind}/{{notebook}}/{{first}}/{{second}}"),
        log:
            f"private/logs/{kind}/{{notebook}}/{{first}}/{{second}}.ipynb",
        params:
            python=sys.executable,
            notebook=lambda wildcards: wildcards.notebook,
            state=lambda wildcards: state_of(wildcards.notebook),
        shell:
            RUN_NOTEBOOK + " {wildcards.first} {wildcards.second}"
