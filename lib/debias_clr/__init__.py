"""Debias-CLR: contrastive debiasing of embeddings of hospital stays."""

from importlib import import_module
from typing import Any

# Imported on first use, so that the command starts without loading torch.
_HOMES = {
    "DebiasCLR": "debiasers.debias_clr",
    "DebiasCLRPlus": "debiasers.debias_clr_plus",
    "InputError": "errors",
    "extract_section": "cohort.sections",
    "fairness_report": "fairness.report",
    "load_cohort": "cohort.build",
    "load_pipeline": "pipeline.pipeline",
    "sc_weat": "evaluation.algorithm2_sc_weat",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
