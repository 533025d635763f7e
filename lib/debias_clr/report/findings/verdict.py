"""The verdicts under our defaults, in a sentence."""

import pandas as pd

from debias_clr.report.findings.phrases import listed
from debias_clr.report.verdict_views import WORDING
from debias_clr.stages.claims import MARGIN, verdict


def verdicts(table: pd.DataFrame) -> dict[str, str]:
    claims: dict[str, list[str]] = {"supported": [], "not supported": [], "inconclusive": []}
    for line in table.itertuples():
        word = verdict(line.claim, line.low, line.high)
        claims.setdefault(word, []).append(f"“{WORDING[line.claim][0]}”")
    if len(claims.get("not tested", [])) == len(table):
        claims = {"not tested": claims["not tested"]}
    parts = [f"{word.capitalize()}: {listed(texts)}." for word, texts in claims.items()]
    return {
        "margin": str(MARGIN),
        "brief": " ".join(["The paper's claims, on these stays with our defaults.", *parts]),
    }
