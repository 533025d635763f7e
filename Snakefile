"""The order of the study. Start it with `make`, or with `debias-clr run STUDY`."""

import os
import sys
from pathlib import Path

from debias_clr.folders import claim_folders, results_root
from debias_clr.project import DEFAULT_STUDY
from debias_clr.study import load_study
from debias_clr.workflow.locks import end_jobs_on_signals
from debias_clr.workflow.outputs import public_files
from debias_clr.workflow.stamps import book_stamp, job_stamp, notebook_stamp, write_stamp

# The settings that each step reads, with those of the steps that it builds on.
COHORT = {"name", "source", "public_data", "ccsr", "attributes", "cohort", "sample", "phenotypes"}
FEATURES = COHORT | {"text_model", "text_model_revision", "encoder_precision", "autoencoder", "bootstrap"}
SELECTION = FEATURES | {"splits", "training_share", "selection"}
DEBIASERS = SELECTION | {"fractions", "methods", "training"}
LEAKAGE = DEBIASERS | {"plus", "leakage"}

NOTEBOOKS = {
    "01_data_prep": COHORT,
    "02_embedding": FEATURES,
    "03_feature_selection": SELECTION | {"classifiers"},
    "04_counterfactuals": SELECTION,
    "05_training": DEBIASERS,
    "06_sc_weat": DEBIASERS,
    "07_length_of_stay": DEBIASERS | {"classifiers"},
    "08_leakage": LEAKAGE,
    "09_what_carries_it": LEAKAGE,
    "10_planted_bias": LEAKAGE | {"planted"},
    "11_first_hours": FEATURES | {"leakage"},
    "12_verdict": LEAKAGE | {"classifiers", "extended"},
    "13_fairness": LEAKAGE | {"classifiers", "fairness"},
    "14_sepsis_alert": COHORT | {"bootstrap", "fairness"},
    "15_bias_in_the_data": COHORT | {"bootstrap"},
    "16_what_models_rely_on": LEAKAGE | {"fairness"},
    "17_audit": LEAKAGE | {"fairness", "audit"},
}
PRIVATE = {"01_data_prep": ["private/stays.parquet"], "02_embedding": ["private/features.parquet"]}

study_file = Path(os.environ.get("DEBIAS_CLR_STUDY") or DEFAULT_STUDY)
study = load_study(study_file)
folders = claim_folders(results_root(Path.cwd()), study, study_file)
os.environ["DEBIAS_CLR_RESULTS"] = str(folders.top.parent)
executed = [f"private/notebooks/{notebook}.ipynb" for notebook in NOTEBOOKS]

# Under a cluster's profile, the costly fits are made first, by jobs of their own.
TEXT_JOBS = config.get("text_jobs", 0)
attributes = [attribute.column for attribute in study.attributes]
READ = ["private/parts/cohort"]
EMBEDDED = [f"private/parts/text_shards/{part}/{TEXT_JOBS}" for part in range(TEXT_JOBS)]
EMBEDDED += ["private/parts/autoencoders"]
FITTED = [
    f"private/parts/{kind}/{attribute}/{split}"
    for kind, splits in (("paper_fits", study.splits), ("leakage_fits", study.leakage.splits))
    for attribute in attributes
    for split in splits
]
# Each part's arguments, the settings that it reads, and what it waits for.
PARTS = {
    "cohort": ("", FEATURES, []),
    "text_shards": ("/{part}/{parts}", FEATURES, READ),
    "autoencoders": ("", FEATURES, READ),
    "paper_fits": ("/{attribute}/{split}", DEBIASERS | {"classifiers"}, executed[:2]),
    "leakage_fits": ("/{attribute}/{split}", LEAKAGE, executed[:2]),
}
WAITS_FOR = {"01_data_prep": READ, "02_embedding": EMBEDDED}


workdir: folders.top


# On SIGTERM, Snakemake's own handler would wait for the running notebook to finish.
onstart:
    end_jobs_on_signals()


rule book:
    input:
        executed,
        [public_files(notebook) + PRIVATE.get(notebook, []) for notebook in NOTEBOOKS],
        stamp=write_stamp(folders.private, "book", book_stamp(study)),
    output:
        "book/index.html",
        "public/numbers.json",
    params:
        python=sys.executable,
    shell:
        "{params.python:q} -m debias_clr.workflow.book {input.stamp}"


# Notebooks share their fits through the store, so none has to wait for another's files. On one
# machine they run in order, one at a time, and each spreads its fits over all the cores.
for place, (notebook, settings) in enumerate(NOTEBOOKS.items()):

    rule:
        name:
            notebook
        input:
            stamp=write_stamp(folders.private, notebook, notebook_stamp(notebook, study, settings, folders.top)),
            parts=WAITS_FOR.get(notebook, FITTED) if TEXT_JOBS else [],
        output:
            public_files(notebook),
            PRIVATE.get(notebook, []),
            notebook=executed[place],
        log:
            f"private/logs/{notebook}.ipynb",
        priority: len(NOTEBOOKS) - place
        threads: workflow.cores
        params:
            python=sys.executable,
        shell:
            "{params.python:q} -m debias_clr.workflow.notebook"
            " {input.stamp} {log} {output.notebook} {threads}"


for part, (arguments, settings, waits_for) in PARTS.items() if TEXT_JOBS else []:

    rule:
        name:
            part
        input:
            waits_for,
            stamp=write_stamp(folders.private, part, job_stamp(["debias_clr.stages.parts"], study, settings, folders.top)),
        output:
            touch(f"private/parts/{part}{arguments}"),
        log:
            f"private/logs/{part}{arguments}.log",
        params:
            python=sys.executable,
            kind=part,
            arguments=lambda wildcards: list(wildcards),
        shell:
            "{params.python:q} -m debias_clr.workflow.part"
            " {input.stamp} {log} {threads} {params.kind} {params.arguments}"
