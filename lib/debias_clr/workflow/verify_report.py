"""The report of `make verify`, in Markdown. It names no folder, user or host."""

import os
import platform
import sys
from datetime import date
from importlib import metadata
from pathlib import Path

import pandas as pd
import torch
from joblib import cpu_count

from debias_clr.fingerprint import versions
from debias_clr.perturbation import SIZE, perturbation_seed
from debias_clr.workflow.agreement import Agreement
from debias_clr.workflow.compare import MEASURES
from debias_clr.workflow.order import committed_outputs

LARGEST = 5
PACKAGES = (
    "torch",
    "numpy",
    "scipy",
    "scikit-learn",
    "lightgbm",
    "keras",
    "transformers",
    "pandas",
)
# The variables that choose other arithmetic: see `docs/verify.md`.
SWITCHES = (
    "DEBIAS_CLR_NO_ONEDNN",
    "ATEN_CPU_CAPABILITY",
    "ONEDNN_MAX_CPU_ISA",
    "MKL_ENABLE_INSTRUCTIONS",
    "OPENBLAS_CORETYPE",
    "NPY_DISABLE_CPU_FEATURES",
)
NOT_KEYS = ("kind", "allowed", "gap", "table", "used", "protocol", "split", "splits")


def report_text(
    study: str, passed: bool, replayed: bool, agreement: Agreement, seconds: float
) -> str:
    """`replayed` is whether nbval passed."""
    sections = [
        f"# The committed results of {study} {'reproduce' if passed else 'do NOT reproduce'}",
        f"Rerun from nothing on {date.today()}, and checked, in {seconds / 60:.0f} minutes.",
        "## Machine and versions",
        _machine(),
        "## What was compared",
        _compared(replayed, agreement),
        "## The largest gaps",
        "`Used` is the gap as a share of what the row may move. Above 100%, the row fails.",
        margins(agreement).to_markdown(index=False, disable_numparse=True),
        _largest(agreement.rows),
    ]
    if agreement.turned:
        sections.append("## Borderline conclusions that went the other way")
        sections += [f"- Committed: {a}\n\n  Rerun: {b}" for a, b in agreement.turned]
    if agreement.faults:
        sections.append("## What differs")
        sections += [f"```\n{fault}\n```" for fault in agreement.faults]
    return "\n\n".join(sections) + "\n"


def margins(agreement: Agreement) -> pd.DataFrame:
    """For each kind of row: how many there are, how many moved, and the most of its room used."""
    means = agreement.means.assign(kind="means of chaotic learners")
    rows = _with_share_used(pd.concat([agreement.rows, means], ignore_index=True))
    lines = [
        (kind, f"{len(own):,}", f"{(own['gap'] > 0).sum():,}", f"{own['used'].max():.0%}")
        for kind, own in rows.groupby("kind", sort=False)
    ]
    return pd.DataFrame(lines, columns=["Kind", "Rows", "Moved", "Most used"])


def _machine() -> str:
    seed = perturbation_seed()
    switches = [f"{name}={os.environ[name]}" for name in SWITCHES if name in os.environ]
    origin = "conda's" if Path(sys.prefix, "conda-meta").is_dir() else "not conda's"
    lines = [
        f"Processor: {_processor()}, {cpu_count()} cores; torch uses "
        f"{torch.backends.cpu.get_cpu_capability()}",
        f"Switches: {', '.join(switches) or 'none'}",
        f"System: {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()} ({origin})",
        f"Packages: debias-clr {metadata.version('debias-clr')}, "
        + ", ".join(f"{package} {versions()[package]}" for package in PACKAGES),
        "Features: "
        + (
            "as computed" if seed is None else f"perturbed by a relative {SIZE:g}, with seed {seed}"
        ),
    ]
    return "\n".join(f"- {line}" for line in lines)


def _processor() -> str:
    """Linux gives the name only in this file."""
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _compared(replayed: bool, agreement: Agreement) -> str:
    rows, outputs = agreement.rows, committed_outputs()
    views, figures = (sum(kind in output for output in outputs) for kind in ("view", "figure"))
    lines = [
        f"{len(rows):,} rows of {rows['table'].nunique()} tables, within their tolerances, and the "
        f"conclusions of {agreement.sentences} findings. Differences: {len(agreement.faults)}. "
        f"Borderline conclusions that went the other way: {len(agreement.turned)}.",
        f"{views} printed tables and those findings, made again from the committed tables and "
        f"compared letter for letter by nbval: {'passed' if replayed else 'FAILED'}.",
        f"Not compared: the {figures} figures, which are drawn from those tables. Not rerun: the "
        "results marked †, whose files are only checked to be as `make extended` wrote them.",
        agreement.extended,
    ]
    return "\n".join(f"- {line}" for line in lines)


def _largest(rows: pd.DataFrame) -> str:
    moved = _with_share_used(rows[rows["gap"] > 0]).nlargest(LARGEST, "used")
    if moved.empty:
        return "No number moved."
    keys = [key for key in moved if key not in NOT_KEYS and key[:-2] not in MEASURES]
    lines = [
        (
            line["table"],
            ", ".join(map(str, line[keys].dropna())),
            *(f"{line[column]:.4f}" for column in ("value_a", "value_b", "gap")),
            f"{line['used']:.0%}",
        )
        for _, line in moved.iterrows()
    ]
    columns = ["Table", "Row", "Committed", "Rerun", "Gap, bounds included", "Used"]
    return pd.DataFrame(lines, columns=columns).to_markdown(index=False, disable_numparse=True)


def _with_share_used(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(used=(rows["gap"] / rows["allowed"]).fillna(0))
