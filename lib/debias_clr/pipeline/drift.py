"""When a measure has drifted from its reference, and the smallest change that would be flagged."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from debias_clr.evaluation.rows import fewest_of
from debias_clr.pipeline.inputs import degrees_of_freedom
from debias_clr.pipeline.slices import ALL, GROUP

OVERALL_SHARE = 0.8  # Of the error rate. The slices by period, region and site share the rest.
POWER = 0.9  # How often the smallest change that an audit reports would be flagged.
REFERENCE = "reference"


@dataclass(frozen=True)
class Comparison:
    """A measure `now` and `then`, each a row with a `value` or else a `status`.

    `keys` say which stays it is about: `by` and `slice`, and perhaps `attribute` and `embedding`.
    """

    keys: dict
    now: dict
    then: dict

    @property
    def metric(self) -> str:
        return self.now["metric"]

    @property
    def testable(self) -> bool:
        return "value" in self.now and "value" in self.then

    @property
    def overall(self) -> bool:
        return self.keys["by"] in (ALL, GROUP)

    @property
    def change(self) -> float:
        return self.now["value"] - self.then["value"]

    def is_worse(self) -> bool:
        now, then = self.now["value"], self.then["value"]
        if self.metric == "leakage_auc":
            return now > max(then, 0.5)
        if self.metric == "long_stay_auc":
            return now < then
        if self.metric.startswith("sc_weat") or self.metric.endswith("_gap"):
            return abs(now) > abs(then)
        return True  # An input, for which any change counts.

    def test(self, level: float) -> tuple[bool, float]:
        """Whether it differs by a two-sided test, and the smallest change that this would find."""
        if self.metric.endswith("_present"):
            return _exact_test(self.now, self.then, level)
        error, freedom = np.hypot(self.now["error"], self.then["error"]), np.inf
        if self.metric.endswith("_level"):
            error = max(error, _pooled_error(self.now, self.then))
            freedom = degrees_of_freedom(min(self.now["units"], self.then["units"]))
        critical, for_power = stats.t.isf([level / 2, 1 - POWER], freedom)
        return abs(self.change) > critical * max(error, 1e-9), (critical + for_power) * error


def _pooled_error(now: dict, then: dict) -> float:
    """As if both had one spread. A small sample of a skewed vital often understates its own."""
    units, errors = (np.array([now[key], then[key]]) for key in ("units", "error"))
    variance = np.average(errors**2 * units, weights=units - 1)
    return np.sqrt(variance * (1 / units).sum())


def _exact_test(now: dict, then: dict, level: float) -> tuple[bool, float]:
    """Fisher's test of two shares. A patient counts once, however many stays they have.

    The smallest change is a fall, or a rise where no fall could be seen; NaN if neither could.
    """
    size, old_size = now["units"], then["units"]
    old_count, counts = round(then["value"] * old_size), range(size + 1)

    # The chance of so few rises with the count, and that of so many falls, so both can be searched.
    def chance(count: int, tail: str) -> float:
        table = size + old_size, count + old_count, size
        if tail == "few":
            return stats.hypergeom.cdf(count, *table)
        return stats.hypergeom.sf(count - 1, *table)

    least = bisect_left(counts, True, key=lambda count: chance(count, "few") >= level / 2)
    most = bisect_left(counts, True, key=lambda count: chance(count, "many") < level / 2) - 1
    differs = not least <= round(now["value"] * size) <= most
    if least > 0:
        return differs, then["value"] - stats.beta.ppf(1 - POWER, least, size - least + 1)
    if most < size:
        return differs, stats.beta.ppf(POWER, most + 1, size - most) - then["value"]
    return differs, np.nan


def flagged(comparisons: list[Comparison], level: float) -> pd.DataFrame:
    """Test each comparison. Returns a row for each, whose `drift` is `yes`, `no` or `untested`.

    Each that was tested also has the rows `<metric>_change` and `<metric>_detectable`, and each
    overall one its reference. The tests share `level` (Bonferroni), the overall ones first.
    """
    overall = sum(each.testable and each.overall for each in comparisons)
    sliced = sum(each.testable and not each.overall for each in comparisons)
    for_overall = level * OVERALL_SHARE if sliced else level
    references, rows = [], []
    for each in comparisons:
        if each.overall:
            references.append(each.keys | {"by": REFERENCE, "drift": ""} | each.then)
        if not each.testable:
            why = each.now.get("status") or f"no reference: {each.then['status']}"
            rows.append(each.keys | {"drift": "untested"} | each.now | {"status": why})
        elif each.overall:
            rows += _tested(each, for_overall / overall)
        else:
            rows += _tested(each, (level - for_overall) / sliced)
    table = pd.DataFrame({"status": None} | row for row in references + rows)
    return table.drop(columns=["error", "units"], errors="ignore")


def _tested(each: Comparison, level: float) -> list[dict]:
    differs, smallest = each.test(level)
    if np.isnan(smallest):
        why = "too few stays: no change could have been seen"
        return [each.keys | {"drift": "untested"} | each.now | {"status": why}]
    both = each.now, each.then
    about = each.keys | {"drift": "", "patients": fewest_of(row["patients"] for row in both)}
    about["denominator"] = min(row.get("denominator", row["patients"]) for row in both)
    # It follows from the sizes and the reference's spread, and gives no count of one side away.
    sizes = {"patients": min(row.get("units", row["patients"]) for row in both)}
    return [
        each.keys | {"drift": "yes" if differs and each.is_worse() else "no"} | each.now,
        about | {"metric": f"{each.metric}_change", "value": each.change},
        about | {"metric": f"{each.metric}_detectable", "value": smallest} | sizes,
    ]
