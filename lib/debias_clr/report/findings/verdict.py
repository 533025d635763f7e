"""The verdicts under our defaults, in a sentence."""

import pandas as pd

from debias_clr.report.findings.phrases import listed, marked_if
from debias_clr.report.verdict_views import WORDING, is_borderline
from debias_clr.stages.claims import MARGIN, verdict


def verdicts(table: pd.DataFrame) -> dict[str, str]:
    claims: dict[str, list[str]] = {"supported": [], "not supported": [], "inconclusive": []}
    for _, line in table.iterrows():
        word = verdict(line["claim"], line["low"], line["high"])
        claim = f"“{WORDING[line['claim']][0]}”{marked_if(is_borderline(line))}"
        claims.setdefault(word, []).append(claim)
    if len(claims.get("not tested", [])) == len(table):
        claims = {"not tested": claims["not tested"]}
    parts = [f"{word.capitalize()}: {listed(texts)}." for word, texts in claims.items()]
    return {
        "margin": str(MARGIN),
        "brief": " ".join(["The paper's claims, on these stays with our defaults.", *parts]),
    }
