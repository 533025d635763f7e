"""The verdict table, and the tables that `make extended` adds."""

import pandas as pd

from debias_clr.lookup import row, where
from debias_clr.report.borderline import WORD, ends_near
from debias_clr.report.extended import Extended
from debias_clr.report.labels import ABSENT, number, with_interval
from debias_clr.report.layout import Column, wide
from debias_clr.report.published import published
from debias_clr.report.release import PUBLISHED, marked
from debias_clr.stages.claims import CLAIMS, TIME, verdict

WORDING = {
    "selection_helps": (
        "Selection improves prediction of the attribute",
        "sensitive minus all features",
    ),
    "sc_weat_falls": ("SC-WEAT falls", "size after minus before"),
    "more_data_helps": ("It falls further with more data", "most minus least data"),
    "cutout_helps": ("Cutout helps", "size with minus without"),
    "no_accuracy_lost": ("No accuracy is lost", "after minus before"),
    "lr_overtakes_rf": ("LR overtakes RF", "LR minus RF, after debiasing"),
    TIME: ("Computing time drops", "best classifier's, after over before"),
}


def published_value(claim: str) -> float:
    """The same contrast on the paper's own tables, which give accuracy and no AUC."""
    if claim == TIME:
        return float("nan")
    rows = where(published(CLAIMS[claim].table), metric=["accuracy", "effect_size"])
    return float(CLAIMS[claim].contrast(rows, lambda found: found["published"].to_numpy()))


def is_borderline(found: pd.Series) -> bool:
    """Timings are not verified, so the verdict on time never is."""
    return found["claim"] != TIME and ends_near(found, CLAIMS[found["claim"]].threshold)


def judged(found: pd.Series) -> str:
    if pd.isna(found["low"]):
        return ABSENT if pd.isna(found["claim"]) else f"Not tested: {found['status']}"
    word = verdict(found["claim"], found["low"], found["high"])
    if is_borderline(found):
        word += f" ({WORD})"
    return f"{word.capitalize()}: {with_interval(found, 3)}"


def verdicts(ours: pd.DataFrame, extended: Extended) -> pd.DataFrame:
    lines = []
    for claim, (text, measure) in WORDING.items():
        default = (
            judged(_kept(extended, claim, "default")) + " †"
            if claim == TIME
            else judged(row(ours, claim=claim))
        )
        lines.append(
            {
                "Claim": f"{text} ({measure})",
                "Published": number(published_value(claim), 3, sign=True),
                "This study: our defaults": default,
                "This study: the authors' settings †": judged(_kept(extended, claim, "authors")),
                "This study: the best setting †": judged(_kept(extended, claim, "best")),
            }
        )
    view = _noted(pd.DataFrame(lines), extended)
    view.attrs[PUBLISHED] = ours.attrs.get(PUBLISHED)
    return view


def heart_failure(extended: Extended) -> pd.DataFrame:
    lines = [
        (WORDING[claim][0], judged(_kept(extended, claim, "heart_failure"))) for claim in CLAIMS
    ]
    return _noted(
        pd.DataFrame(lines, columns=["Claim", "This study's heart-failure stays †"]), extended
    )


def ablations(extended: Extended) -> pd.DataFrame:
    columns = {
        "Fresh probe's AUC in this study †": Column({"metric": "probe_auc"}),
        "Change from raw": Column({"metric": "probe_auc_change"}),
        "Change in long-stay AUC": Column({"metric": "long_stay_auc_change"}, 3),
        "SC-WEAT size": Column({"metric": "sc_weat_size"}),
    }
    table = extended.tables.get("ablations", pd.DataFrame(columns=["setting", "best"]))
    table = table.assign(
        setting=table["setting"].mask(table["best"].astype(bool), table["setting"] + " (best)")
    )
    return _noted(wide(table, ["setting"], columns), extended)


def equal_steps(extended: Extended) -> pd.DataFrame:
    keys = ["attribute", "phenotypes", "fraction"]
    table = extended.tables.get("equal_steps", pd.DataFrame(columns=[*keys, "embedding"]))
    columns = {
        "Steps in this study †": Column({"metric": "steps", "stays": "training"}, 0),
        "Effect, training stays": Column({"metric": "effect_size", "stays": "training"}),
        "Effect, held out": Column({"metric": "effect_size", "stays": "held_out"}),
        "Change in size, held out": Column({"metric": "size_change", "stays": "held_out"}),
    }
    table = where(table, embedding="debias_clr").sort_values(keys[:2], kind="stable")
    return _noted(wide(table, keys, columns), extended)


def _kept(extended: Extended, claim: str, settings: str) -> pd.Series:
    table = extended.tables.get(
        "other_verdicts", pd.DataFrame(columns=["claim", "settings", "low"])
    )
    return row(table, claim=claim, settings=settings)


def _noted(view: pd.DataFrame, extended: Extended) -> pd.DataFrame:
    """The tables of `make extended` were published when they were kept."""
    view.attrs["notes"] = [*view.attrs.get("notes", []), extended.note]
    return marked(view)
