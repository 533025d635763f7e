"""Fairness of predictions. `docs/fairness.md` is the reference."""

from debias_clr.fairness.calibration import calibration_by_group
from debias_clr.fairness.counterfactual import counterfactual_fairness
from debias_clr.fairness.individual import individual_fairness
from debias_clr.fairness.mediation import decompose_gap
from debias_clr.fairness.report import FairnessReport, fairness_report
from debias_clr.fairness.unawareness import unawareness

__all__ = [
    "FairnessReport",
    "calibration_by_group",
    "counterfactual_fairness",
    "decompose_gap",
    "fairness_report",
    "individual_fairness",
    "unawareness",
]
