"""Tries to work out a small count from a study's `public/` folder, by integer programming.

The unknowns are the numbers of stays of every kind. Each published count and rate constrains
them. The solver is told more than a reader is: the kinds of stay there are, and which of the
hidden counts lie between 1 and 10.
"""

from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import LinearConstraint, milp

from debias_clr.cohort.length_of_stay import CLASSES

KEPT = "In the cohort"
STEPS = (0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)


def stays_of(cohort, **more):
    """The truth: a row for each stay of the extract. `more` are further columns of those kept."""
    columns = ["gender", "ethnicity", "race", *cohort.stays.columns.intersection(["unit"])]
    kept = cohort.stays[[*columns, "los_class", "heart_failure"]].assign(
        step=KEPT, **cohort.missing_inputs(), **more
    )
    left_out = cohort.excluded[columns].assign(step=cohort.excluded["reason"].astype(str))
    return pd.concat([kept, left_out], ignore_index=True).astype(object).fillna("?")


def window(published):
    return (11, 12) if published == 11 else (published - 2, published + 2) if published else (0, 0)


def as_published(count):
    return 0 if count == 0 else 5 if count < 11 else max(11, 5 * round(count / 5))


class Solver:
    def __init__(self, stays, pairs):
        """`pairs` has the two groups of each attribute."""
        self.pairs, self.rows, self.small = pairs, [], {}
        self.kinds = _kinds(stays)
        sizes = stays.value_counts().rename("size").reset_index()
        self.truth = self.kinds.merge(sizes, how="left")["size"].fillna(0).to_numpy()
        assert self.truth.sum() == len(stays)

    def read(self, public):
        """Returns the tables that it has no model of."""
        others = {}
        for file in sorted((public / "tables").glob("*.csv")):
            table = pd.read_csv(file)
            table = table.map(lambda c: c.removeprefix("'") if isinstance(c, str) else c)
            if reader := getattr(self, f"_{file.stem}", None):
                for line in table.itertuples():
                    reader(line, f"{file.name}, line {line.Index + 2}")
            else:
                others[file.stem] = table
        return others

    def pinned(self):
        """The small counts that can have only one value."""
        matrix, low, high = map(np.array, zip(*self.rows, strict=True))
        assert (low - 1e-9 <= matrix @ self.truth).all(), "a published number is false"
        assert (matrix @ self.truth <= high + 1e-9).all(), "a published number is false"
        known = LinearConstraint(matrix, low, high)
        # Other numbers of stays that fit all that is known. One more or one fewer is often enough.
        nearby = self.truth + np.vstack([np.eye(len(self.truth)), -np.eye(len(self.truth))])
        sums = nearby @ matrix.T
        fitting = list(
            nearby[((low <= sums) & (sums <= high)).all(axis=1) & (nearby >= 0).all(axis=1)]
        )

        def can_differ(mask, size):
            if any(mask @ other != size for other in fitting):
                return True
            for bounds in ((size + 1, np.inf), (0, size - 1)):
                wanted = [known, LinearConstraint(mask, *bounds)]
                if (found := milp(np.zeros(len(mask)), integrality=1, constraints=wanted)).success:
                    fitting.append(found.x.round())
                    return True
            return False

        return [
            (place, size) for place, mask, size in self.small.values() if not can_differ(mask, size)
        ]

    def _where(self, **values):
        mask = np.ones(len(self.kinds), bool)
        for column, wanted in values.items():
            wanted = wanted if isinstance(wanted, list | tuple) else [wanted]
            mask &= self.kinds[column].isin(wanted).to_numpy()
        return mask

    def _group(self, attribute, group):
        compared = self._where(**{attribute: self.pairs[attribute]})
        if group == "all":
            return compared
        return ~compared if group == "other or unknown" else self._where(**{attribute: group})

    def _count(self, mask, published, place):
        size = mask @ self.truth
        if pd.notna(published):
            self.rows.append((mask.astype(float), *window(published)))
        if 1 <= size <= 10:
            self.rows.append((mask.astype(float), 1, 10))
            self.small[mask.tobytes()] = place, mask.astype(float), size

    def _rate(self, part, whole, line, place):
        """A rate that is neither of rounded counts nor coarse is taken at its word."""
        part = part & whole
        for side in (part, whole & ~part):
            self._count(side, np.nan, place)
        k, n = part @ self.truth, whole @ self.truth
        if pd.isna(line.value):
            return
        step = next(
            step for step in STEPS if abs(line.value / step - round(line.value / step)) < 1e-6
        )
        if pd.isna(line.n) and step >= min(0.5, 5 / as_published(n)):
            slack = min(each for each in STEPS if each >= min(0.5, 5 / as_published(n))) / 2 + 5 / n
        elif abs(line.value - as_published(k) / as_published(n)) < 0.00051:
            self._count(part, as_published(k), place)
            self._count(whole, as_published(n), place)
            return
        elif abs(line.value - k / n) < 0.00051:
            slack = 0.00051
        else:  # Of a rounded count and the difference of two others.
            self._count(part, as_published(k), place)
            return
        self.rows.append((part - (line.value - slack) * whole, 0, np.inf))
        self.rows.append((part - (line.value + slack) * whole, -np.inf, 0))

    def _cohort_flow(self, line, place):
        mask = self._where() if line.step == "In the extract" else self._where(step=line.step)
        self._count(mask, line.value, place)

    def _cohort(self, line, place):
        kept = self._where(step=KEPT)
        if line.characteristic in self.pairs:
            mask = self._group(line.characteristic, line.level)
        elif line.level in CLASSES:
            mask = self._where(los_class=line.level)
        else:
            mask = {
                "heart failure": self._where(heart_failure=True),
                "long stay": self._long(),
            }.get(line.level, kept)
        if line.metric == "stays":
            self._count(kept & mask, line.value, place)

    def _groups(self, line, place):
        """In these extracts, the recorded value is the race, or `hispanic`."""
        column = "race" if line.recorded in set(self.kinds["race"]) else line.attribute
        if line.group not in ("unknown", "rarer values"):
            value = line.recorded if column == "race" else line.group
            self._count(self._where(step=KEPT, **{column: value}), line.value, place)

    def _missing_inputs(self, line, place):
        whole = self._where(step=KEPT) & self._group(line.attribute, line.group)
        lacks = self._where(**{line.input: True})
        self._count(whole, line.n, place)
        self._count(whole & lacks, line.value, place)
        self._count(whole & ~lacks, np.nan, place)

    def _share(self, part, whole, line, place):
        self._count(whole, line.n, place)
        if line.metric == "share":
            self._rate(part, whole, line, place)

    def _missing_by_group(self, line, place):
        whole = self._where(step=KEPT) & self._group(line.attribute, line.group)
        self._share(self._where(**{line.item: True}), whole, line, place)

    def _exclusions_by_group(self, line, place):
        self._share(
            self._where(step=line.item), self._group(line.attribute, line.group), line, place
        )

    def _unknown_attributes(self, line, place):
        long = {"yes": self._long(), "no": ~self._long(), "all": True}[line.group]
        unknown = self._where(**{line.attribute: "?"})
        self._share(unknown, self._where(step=KEPT) & long, line, place)

    def _vital_frequency(self, line, place):
        measured = self._where(step=KEPT, **{line.item: False})
        self._count(measured & self._group(line.attribute, line.group), line.n, place)

    def _predictions(self, line, place):
        """For stays with a column `flag`: yes, no, or not held out."""
        scored = self._where(flag=["yes", "no"]) & self._group(line.attribute, line.group)
        self._count(scored, line.n, place)
        self._count(scored & self._long(), line.events, place)
        among = {"true_positive_rate": self._long(), "false_positive_rate": ~self._long()}
        if line.metric in among:
            self._rate(self._where(flag="yes"), scored & among[line.metric], line, place)
        elif line.metric == "balanced_accuracy" and pd.notna(line.value):
            for own in among.values():  # As if both its rates could be told from it.
                flagged = scored & own & self._where(flag="yes")
                self._count(flagged, as_published(flagged @ self.truth), place)

    def _phenotypes(self, line, place):
        if line.phenotype == "none":
            lacks = self._where(**{f"{line.phenotypes} text": True})
            self._count(lacks, line.value, place)

    def _held_out(self, line, whole, events, place):
        """For stays with a column `held_out`: those that the paper's tables are scored on."""
        if line.protocol == "held_out" and pd.notna(line.n):
            whole = whole & self._where(held_out=True)
            self._count(whole, line.n, place)
            self._count(whole & events, line.events, place)

    def _attribute_prediction(self, line, place):
        first = self._group(line.attribute, self.pairs[line.attribute][0])
        self._held_out(line, self._group(line.attribute, "all"), first, place)

    def _length_of_stay(self, line, place):
        self._held_out(line, self._where(), self._long(), place)

    def _fairness(self, line, place):
        if line.model != "pca_lr":  # That model's rows pool several splits.
            self._held_out(line, self._group(line.attribute, line.group), self._long(), place)

    def _long(self):
        return self._where(los_class=[name for name, last in CLASSES.items() if last >= 8])


def _kinds(stays):
    """Every combination of the values seen, but for race and ethnicity, which go together."""
    parts = []
    for step, own in stays.groupby("step"):
        free = own.columns.difference(["ethnicity", "race", "gender"])
        values = product(stays["gender"].unique(), *(own[column].unique() for column in free))
        combinations = pd.DataFrame(values, columns=["gender", *free], dtype=object).assign(
            step=step
        )
        parts.append(combinations.merge(stays[["ethnicity", "race"]].drop_duplicates(), "cross"))
    return pd.concat(parts, ignore_index=True)[stays.columns].astype(object)
