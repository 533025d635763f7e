"""How far finished runs lie from the committed results, beside what `make verify` allows.

    .venv/bin/python benchmarks/tolerances.py results/perturbed-*/eicu-demo

`docs/verify.md` says how to make such runs.
"""

import sys
from pathlib import Path

from debias_clr.workflow.agreement import compare_run
from debias_clr.workflow.verify_report import margins

if __name__ == "__main__":
    for results in sys.argv[1:]:
        agreement = compare_run(Path(results, "public"))
        print(f"\n## {results}\n\n{margins(agreement).to_markdown(index=False)}\n")
        print(f"Borderline conclusions that went the other way: {len(agreement.turned)}")
        print(*agreement.faults, sep="\n")
