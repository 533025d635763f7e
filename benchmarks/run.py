"""`make bench [PARTS="stages large"]`. Each part prints one table. Run nothing else meanwhile."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks import audit, commands, compare, leakage_memory, limits, scale, stages, study

PARTS: dict[str, Callable[[Path, bool], pd.DataFrame]] = {
    "limits": lambda folder, whole: limits.table(),
    "stages": lambda folder, whole: stages.table(
        folder, {case: stages.SIZES for case in stages.CASES if case != "fairness"}
    ),
    "fairness": lambda folder, whole: stages.table(folder, {"fairness": (100_000,)}),
    "compare": lambda folder, whole: compare.table(),
    "study": lambda folder, whole: study.table(whole),
    "commands": lambda folder, whole: commands.table(folder),
    "audit": lambda folder, whole: audit.table(),
    "memory": lambda folder, whole: leakage_memory.table(folder),
    "growth": scale.growth,
    "large": lambda folder, whole: scale.large(folder),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--whole", action="store_true", help="cut no work in `study` and `growth`")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for part in arguments.parts or PARTS:
            table = PARTS[part](Path(folder), arguments.whole).round(2).astype(object).fillna("")
            print(
                f"\n## {part}\n\n{table.to_markdown(index=False, disable_numparse=True)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
