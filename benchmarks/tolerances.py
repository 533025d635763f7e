"""How far a run lies from the committed results, by metric, beside what `make verify` allows.

    .venv/bin/python benchmarks/tolerances.py results/eicu-demo

`docs/verify.md` gives the settings under which to make that run.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from debias_clr.workflow.outputs import committed_outputs
from debias_clr.workflow.tolerance import TOLERANCES, differences, family, gaps


def main(results: Path) -> None:
    tables, changed = [], 0
    for output in committed_outputs():
        if "csv" in output:
            rerun = (results / "public" / "tables" / f"{output['table']}.csv").read_text()
            tables.append(gaps(output["csv"], rerun)[["metric", "gap", "allowed"]])
        elif "findings" in output:
            findings = json.loads((results / "public" / "numbers.json").read_bytes())[
                output["name"]
            ]
            changed += len(differences(output, output | {"findings": findings}))
    rows = pd.concat(tables, ignore_index=True)
    rows = rows.assign(used=(rows["gap"] / rows["allowed"]).fillna(0))
    metric = family(rows["metric"])
    summary = rows.groupby(metric.where(metric.isin(TOLERANCES), "all others")).agg(
        rows=("gap", "size"), largest_gap=("gap", "max"), largest_share_of_allowed=("used", "max")
    )
    print(summary.assign(tolerance=summary.index.map(TOLERANCES).fillna(0)).to_markdown())
    print(f"\nConclusions that changed: {changed}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
