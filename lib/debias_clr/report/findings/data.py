"""What the book says about the cohort and its features."""

import pandas as pd

from debias_clr.cohort.cohort import Cohort
from debias_clr.lookup import row, where
from debias_clr.report.findings.phrases import by_direction, counted, listed, span
from debias_clr.report.labels import name, number


def cohort(table: pd.DataFrame, cohort: Cohort) -> dict[str, str]:
    stays, patients, failure, long = (
        counted(row(table, characteristic=characteristic, level=level))
        for characteristic, level in (
            ("all", "stays"),
            ("all", "patients"),
            ("all", "heart failure"),
            ("label", "long stay"),
        )
    )
    source = [
        "Vital signs were recorded in intensive care only, so the cohort is of ICU stays."
        if cohort.icu_only
        else "Vital signs are those that the extract holds, from any ward.",
        "Each report was cut to its impression or conclusion, or else to its findings."
        if not cohort.stand_in_reports
        else f"The source has no narrative reports, so its {cohort.stand_in_reports} stand in for "
        "them.",
    ]
    for kind in ("diagnosis", "procedure"):
        if f"{kind}_phenotype" in cohort.stays:
            source.append(f"The {kind} phenotypes are the extract's own.")
    return {
        "stays": stays,
        "patients": patients,
        "size": f"The cohort has {stays} hospital stays of {patients} patients: {long} stays of "
        f"8 days or more, and {failure} stays with heart failure.",
        "source": " ".join(source),
    }


def features(blocks: pd.DataFrame, autoencoders: pd.DataFrame) -> dict[str, str]:
    widths = where(blocks, metric="features")
    width, lacking = number(widths["value"].sum(), 0), where(widths, value=0)["block"]
    text = where(blocks, metric="variance_share", block=["diagnoses", "procedures"])["value"]
    layout = f"Each stay is {width} features."
    if text.notna().all():
        layout += f" The two texts hold a share of {number(text.sum())} of their variance."
    if len(lacking):
        layout += f" No stay has readings of {listed(map(name, lacking), 'or')}: no block is made."
    words = {"below": "is lower", "above": "is higher", "unclear": "is not clearly different"}
    ratios = {name(line["vital"]): line for _, line in autoencoders.iterrows()}
    return {
        "width": width,
        "layout": layout,
        "autoencoders": "Against predicting each stay's own mean, the autoencoders' error on "
        f"held-out patients {by_direction(ratios, words, level=1)} "
        f"(ratios: {span(autoencoders['value'])}).",
    }
