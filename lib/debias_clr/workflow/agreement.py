"""The two comparisons of `make verify`, with the outputs that are committed in the notebooks.

`compare_run` takes the rerun's own tables and conclusions, and allows for rounding. nbval calls
`replay_differences`, where nothing that is printed from the committed tables may differ at all.
"""

import json
import re
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

import pandas as pd

from debias_clr.report.outputs import CHECKED, files_of
from debias_clr.report.phrases import WORD
from debias_clr.workflow.order import committed_outputs
from debias_clr.workflow.tolerance import compare_table

DECIMAL = re.compile(r"[+−]?\d+\.\d+")
# A mark is a bracket, a list that opens with the word, or a sentence of its own.
MARKS = re.compile(
    rf" \((?:\d+ comparisons are )?{WORD}(?:[^()]|\([^()]*\))*\)"
    rf"| {WORD.title()}: [^.]*\."
    rf"| [^.]* is {WORD}[^.]*\."
)


@dataclass(frozen=True)
class Agreement:
    """`rows` and `means` are as in `tolerance.py`, each with its `table`.

    `turned` has the committed and the rerun's wording of each borderline conclusion that changed.
    `extended` is the book's note on the results of `make extended`.
    """

    rows: pd.DataFrame
    means: pd.DataFrame
    sentences: int
    turned: list[tuple[str, str]]
    faults: list[str]
    extended: str


def compare_run(public: Path) -> Agreement:
    """A finished run's `public/` folder against the committed outputs."""
    tables, turned, faults, sentences = [], [], [], 0
    for output in committed_outputs():
        if gone := [file for file in files_of(output) if not (public / file).exists()]:
            faults.append(f"{gone[0]} was not made.")
        elif "csv" in output:
            name = output["table"]
            rerun = (public / "tables" / f"{name}.csv").read_text(encoding="utf-8")
            tables.append(compare_table(name, output["csv"], rerun))
            faults += tables[-1].faults
        elif "findings" in output:
            found = json.loads((public / "findings" / f"{output['name']}.json").read_bytes())
            for key, before in output["findings"].items():
                after, sentences = found.get(key, ""), sentences + 1
                if conclusion(before) == conclusion(after):
                    continue
                if WORD in before.lower():
                    turned.append((before, after))
                else:
                    faults.append(_changed("A conclusion", before, after))
    rows = pd.concat([table.rows for table in tables], ignore_index=True)
    means = pd.concat([table.means for table in tables], ignore_index=True)
    notes = (public / "views" / "verdict.notes.md").read_text(encoding="utf-8")
    return Agreement(rows, means, sentences, turned, faults, notes.splitlines()[-1])


def conclusion(sentence: str) -> str:
    """Less its marks of what is borderline, and its estimates, whose tables are checked."""
    return MARKS.sub("", DECIMAL.sub("#", sentence))


def replay_differences(committed: dict, rerun: dict) -> list[str]:
    """How one output of a cell under nbval departs from the committed one."""
    before, after = committed["metadata"][CHECKED], rerun["metadata"][CHECKED]
    names = ("table", "view", "figure", "name")
    if before.keys() != after.keys() or any(before.get(key) != after.get(key) for key in names):
        return ["The cell writes something else than it did."]
    if "csv" in before:
        return compare_table(before["table"], before["csv"], after["csv"]).faults
    if "findings" in before:
        then, now = before["findings"], after["findings"]
        keys = [key for key in sorted(then | now) if then.get(key) != now.get(key)]
        return [_changed("A sentence", then.get(key), now.get(key)) for key in keys]
    if "view" in before:
        lines = unified_diff(_printed(committed), _printed(rerun), "committed", "rerun", n=0)
        if changes := "\n".join(line.rstrip() for line in lines):
            return [f"The printed table `{before['view']}` changed.\n{changes}"]
    return []


def _printed(output: dict) -> list[str]:
    """The table's lines. The notes under it may say how old `make extended`'s results are."""
    return output["data"]["text/markdown"].partition("\n\n")[0].splitlines()


def _changed(what: str, before: str | None, after: str | None) -> str:
    return f"{what} changed.\n  committed: {before}\n  rerun:     {after}"
