"""What carries an attribute in the raw embedding: the hospital, a missing report, or one block?"""

import numpy as np
import pandas as pd

from debias_clr.cohort.cohort import NO_REPORT
from debias_clr.errors import TooFewError
from debias_clr.stages.dataset import BLOCKS, KINDS, Dataset
from debias_clr.stages.leakage import with_shuffles
from debias_clr.stages.probing import Answer, Question, ask, auc_rows
from debias_clr.stages.rows import basis, estimate
from debias_clr.stages.run import Run


def explanations(run: Run, data: Dataset) -> pd.DataFrame:
    """The fresh linear probe under each `check`, with its paired change from `all_features`."""
    rows, weights = [], run.bootstrap(data.patients)
    for attribute in (each.column for each in run.study.attributes):
        questions = _checks(run, data, attribute)
        answers = ask(run, data, {k: q for k, q in questions.items() if isinstance(q, Question)})
        reference = answers["all_features"]
        for check, question in questions.items():
            answer = question if isinstance(question, TooFewError) else answers[check]
            keys = {"attribute": attribute, "check": check}
            found = auc_rows(answer, reference, weights, data.patients, **keys)
            if isinstance(answer, Answer):
                found.insert(
                    1, estimate("chance", answer.chance(), **keys, **answer.basis(data.patients))
                )
            rows += found
    return pd.DataFrame(rows).assign(protocol="held_out", embedding="raw")


def by_phenotype(run: Run, data: Dataset) -> pd.DataFrame:
    """The same probe's AUC among the stays of each phenotype."""
    rows, weights = [], run.bootstrap(data.patients)
    for attribute in (each.column for each in run.study.attributes):
        answer = ask(run, data, {0: _linear(run, data.X, with_shuffles(run, data, attribute))})[0]
        y = data.in_first_group(attribute)
        for kind in KINDS:
            for phenotype, members in data.phenotypes(kind, run.study.quotable_from).items():
                keys = {"attribute": attribute, "phenotypes": kind, "phenotype": phenotype}
                members = members & (y >= 0)
                aucs = (
                    answer
                    if isinstance(answer, TooFewError)
                    else answer.strongest(weights * members)
                )
                rows.append(
                    estimate("auc", aucs, **keys, **basis(data.patients[members], y[members]))
                )
    columns = None if rows else ["attribute", "phenotypes", "phenotype"]
    return pd.DataFrame(rows, columns=columns).assign(protocol="held_out", embedding="raw")


def _linear(run: Run, Z: np.ndarray, Y: np.ndarray, clusters: np.ndarray | None = None) -> Question:
    return Question(
        dict.fromkeys(run.study.leakage.splits, Z), Y, ("linear",), ("fresh",), clusters
    )


def _checks(run: Run, data: Dataset, attribute: str) -> dict[str, Question | TooFewError]:
    Y = with_shuffles(run, data, attribute)
    checks: dict[str, Question | TooFewError] = {"all_features": _linear(run, data.X, Y)}
    by_site = ("hospital_id_alone", "folds_by_hospital", "shuffled_within_hospital")
    checks |= dict.fromkeys(by_site, TooFewError("the extract has fewer than two sites"))
    if "site" in data.stays and data.stays["site"].nunique() > 1:
        sites = data.stays["site"].fillna("").to_numpy(str)
        # A patient seen at two hospitals goes with the first, and so stays in one fold.
        homes = pd.Series(sites).groupby(data.patients).transform("first").to_numpy(str)
        checks[by_site[0]] = _linear(run, pd.get_dummies(sites).to_numpy(np.float32), Y)
        checks[by_site[1]] = _linear(run, data.X, Y, homes)
        checks[by_site[2]] = _linear(run, data.X, with_shuffles(run, data, attribute, homes))
    reported = (data.stays["procedure_text"] != NO_REPORT).to_numpy()
    checks["stays_with_a_report"] = _linear(run, data.X, np.where(reported[:, None], Y, -1))
    for name, blocks in BLOCKS.items():
        columns = np.isin(data.blocks, blocks)
        absent = TooFewError("the extract has no such input")
        checks[f"{name}_alone"] = _linear(run, data.X[:, columns], Y) if columns.any() else absent
    return checks
