"""Ways to make predictions fairer, behind one interface: see `base.Mitigation`."""

from debias_clr.fairness.mitigations.adversarial import AdversarialLearning
from debias_clr.fairness.mitigations.base import Mitigation
from debias_clr.fairness.mitigations.baselines import Aware, DirectEffectRemoval, Unaware
from debias_clr.fairness.mitigations.interpretable import InterpretableModel
from debias_clr.fairness.mitigations.per_group import PerGroupModels, TransferLearning
from debias_clr.fairness.mitigations.postprocessing import EqualizedOdds, Reranking, RiskAdjustment
from debias_clr.fairness.mitigations.prejudice_remover import PrejudiceRemover
from debias_clr.fairness.mitigations.preprocessing import (
    OverSampling,
    Reweighting,
    UnderSampling,
    group_weights,
)

# By their names in `fairness.csv`.
MITIGATIONS: dict[str, type[Mitigation]] = {
    "none": Unaware,
    "given_the_attribute": Aware,
    "under_sampling": UnderSampling,
    "over_sampling": OverSampling,
    "reweighting": Reweighting,
    "prejudice_remover": PrejudiceRemover,
    "adversarial_learning": AdversarialLearning,
    "interpretable_model": InterpretableModel,
    "one_model_per_group": PerGroupModels,
    "transfer_learning": TransferLearning,
    "equalized_odds": EqualizedOdds,
    "risk_adjustment": RiskAdjustment,
    "reranking": Reranking,
    "direct_effect_removal": DirectEffectRemoval,
}
__all__ = ["MITIGATIONS", "Mitigation", "group_weights"]
__all__ += [kind.__name__ for kind in MITIGATIONS.values()]
