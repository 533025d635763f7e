"""The lecture's case: recognising sepsis from the first hours of vital signs, by race."""

from functools import partial

import numpy as np
import pandas as pd

from debias_clr.cohort.sepsis import has_sepsis
from debias_clr.errors import TooFewError
from debias_clr.evaluation.permutation import fold_numbers
from debias_clr.fairness.comparison import flags_of_each
from debias_clr.fairness.mitigations import MITIGATIONS, group_weights
from debias_clr.fairness.mitigations.preprocessing import KINDS
from debias_clr.features.summaries import vital_summaries
from debias_clr.rounding import is_small
from debias_clr.stages import cohort as cohort_stage
from debias_clr.stages.cohort_tables import smallest_level
from debias_clr.stages.dataset import Dataset
from debias_clr.stages.gap_rows import ALL, groups_of, prediction_rows
from debias_clr.stages.mitigated import by_mitigation, with_needs
from debias_clr.stages.rows import NO_PATIENTS, at_most, counts_of, estimate
from debias_clr.stages.run import Run

OUTCOMES = ("sepsis", "semi_synthetic")
NO_RACE = "the study does not list race among its attributes"
SEVERITY_SLOPE, BASE_LOG_ODDS = 1.5, -1.0


class Alert:
    """The stays of the two groups that have a vital sign in the window, and their outcomes."""

    def __init__(self, run: Run) -> None:
        self.run, self.settings, whole = run, run.study.fairness, cohort_stage.load(run)
        early, stays = whole.within(self.settings.alert_hours), whole.stays
        self.features = vital_summaries(early.vitals, stays["stay_id"])
        self.data = Dataset(stays, self.features.to_numpy(), np.array([]), run.study.attributes)
        race = [each for each in run.study.attributes if each.column == "race"]
        self.has_race = bool(race)
        # If few, the groups' sizes are hidden, and these tables must not give them away.
        self.smallest_level = smallest_level(race[0], stays) if race else 0
        codes = self.data.groups("race") if self.has_race else np.full(len(stays), -1)
        self.codes = np.where(stays["stay_id"].isin(early.vitals["stay_id"].unique()), codes, -1)
        self.sepsis, self.known_early = has_sepsis(whole), has_sepsis(early)

    def counts(self) -> pd.DataFrame:
        if not self.has_race:
            return pd.DataFrame(
                [estimate("stays", TooFewError(NO_RACE), group="race", label="sepsis")]
            )
        labels = [
            "no_sepsis",
            "sepsis_diagnosed_later_or_untimed",
            "sepsis_diagnosed_in_the_window",
        ]
        label = np.array(labels)[self.sepsis + self.known_early]
        rows = []
        for code, group in enumerate(self.data.pair("race")):
            own = {each: self.data.stays[(self.codes == code) & (label == each)] for each in labels}
            found = counts_of(own, "label", group=group)
            rows += [at_most(row, self.smallest_level) for row in found]
        return pd.DataFrame(rows)

    def table(self) -> pd.DataFrame:
        """Cross-fitted: each stay is flagged by models that saw no stay of its patient."""
        outcomes = dict(zip(OUTCOMES, (self.sepsis, self._planted()), strict=True))
        parts = [self._scores(y).assign(outcome=outcome) for outcome, y in outcomes.items()]
        table = with_needs(pd.concat(parts, ignore_index=True))
        return table.assign(attribute="race", from_rounded=not is_small(self.smallest_level))

    def _scores(self, y: np.ndarray) -> pd.DataFrame:
        if not self.has_race or not (known := self.codes >= 0).any():
            reason = TooFewError("too few stays in the window" if self.has_race else NO_RACE)
            rows = [estimate("balanced_accuracy", reason, mitigation=name) for name in MITIGATIONS]
            return pd.DataFrame(rows).assign(protocol="held_out", group=ALL)
        fold = fold_numbers(self.data.patients, self.settings.folds, self.settings.seed)
        tests = [known & (fold == each) for each in np.unique(fold[known])]
        given = self.data.X, self.data.X, y, self.codes, self.data.patients
        calls = {
            place: partial(flags_of_each, *given, known & ~test, test, self.settings.model_dump())
            for place, test in enumerate(tests)
        }
        flags = by_mitigation(list(self.run.store.results("Fitting alerts", calls).values()))
        scored, groups = np.concatenate([*map(np.flatnonzero, tests)]), groups_of(self.data, "race")
        keyed = {(name,): own for name, own in flags.items()}
        return prediction_rows(
            self.run, self.data.patients, y, groups, scored, keyed, ("mitigation",)
        )

    def _planted(self) -> np.ndarray:
        """Log odds rise with pulse and breathing, fall with pressure, and rise in group one."""
        means = self.features.reindex(
            columns=["pulse_mean", "respiratory_rate_mean", "systolic_bp_mean"]
        )
        severity = means.fillna(0).to_numpy(float) @ [1, 1, -1]
        log_odds = SEVERITY_SLOPE * severity / (severity.std() or 1) + BASE_LOG_ODDS
        log_odds += self.settings.planted_log_odds * (self.codes == 0)
        noise = np.random.default_rng(self.settings.seed).logistic(size=len(log_odds))
        return (log_odds + noise > 0).astype(int)


def lectures_weights(table: pd.DataFrame) -> pd.DataFrame:
    """`table` has the lecture's `group`, `label` and `published` count. No patient is in it."""
    rows = table.loc[table.index.repeat(table["published"])]
    weights = {
        kind: group_weights(rows["label"] == "case", sensitive_features=rows["group"], kind=kind)
        for kind in KINDS
    }
    each = rows.assign(**weights).drop_duplicates()
    each = each.assign(
        published_count=each["published"], weighted_count=each["published"] * each[KINDS[0]]
    )
    long = each.drop(columns="published").melt(["group", "label"], var_name="metric")
    return long.assign(**NO_PATIENTS)
