"""How an audit's measures are named."""

from debias_clr.pipeline.inputs import INPUTS

OF_THE_EMBEDDING = {
    "leakage_auc": "Leakage AUC",
    "sc_weat_diagnosis": "SC-WEAT, diagnosis",
    "sc_weat_procedure": "SC-WEAT, procedure",
    "parity_gap": "Gap in share flagged",
    "true_positive_gap": "Gap in TPR",
    "false_positive_gap": "Gap in FPR",
    "long_stay_auc": "Long-stay AUC",
    "input_distance": "Input distance",
}
# Each input in a sentence, and the unit of its level.
INPUT_WORDS = {
    "diagnoses": ("diagnosis text", "words"),
    "reports": ("report text", "words"),
    "systolic_bp": ("systolic BP", "mmHg"),
    "diastolic_bp": ("diastolic BP", "mmHg"),
    "spo2": ("SpO₂", "points"),
    "temperature": ("temperature", "°F"),
    "pulse": ("pulse", "beats a minute"),
    "respiratory_rate": ("respiratory rate", "breaths a minute"),
}
UNITS = {each: unit for each, (_, unit) in INPUT_WORDS.items()}
TITLES = OF_THE_EMBEDDING | {
    **{f"{each}_present": f"Share with {INPUT_WORDS[each][0]}" for each in INPUTS},
    **{f"{each}_level": f"Mean {INPUT_WORDS[each][0]}" for each in INPUTS},
}
