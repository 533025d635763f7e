"""What the book says about the audit."""

import pandas as pd

from debias_clr.lookup import distinct, where
from debias_clr.report.audit_views import TITLES
from debias_clr.report.findings.phrases import by_attribute, listed, spelled


def audit(table: pd.DataFrame) -> dict[str, str]:
    def design(own: pd.DataFrame) -> str:
        tested, drifted = where(own, drift=["yes", "no"]), where(own, drift="yes")
        if tested.empty:
            return f"Nothing could be tested: {own['status'].dropna().iloc[0]}."
        then, now = (
            spelled(by_attribute(own, by=by, metric="leakage_auc")) for by in ("reference", "all")
        )
        flags = listed(
            f"“{TITLES[line.metric]}” for {line.attribute} in "
            f"{'all audited stays' if line.by == 'all' else line.slice}"
            for line in drifted.itertuples()
        )
        return (
            f"After debiasing, leakage is {then} in the reference, and {now} in the audited stays. "
            f"Of {len(tested)} measures tested, drift is flagged in {flags}. Too few stays left "
            f"{len(where(own, drift='untested'))} more untested."
        )

    return {each: design(where(table, design=each)) for each in distinct(table, "design")}
