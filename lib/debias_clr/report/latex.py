"""A view as LaTeX."""

import io

import pandas as pd

# What pdfLaTeX would not know, or would read as a command.
SPELLINGS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "×": r"$\times$",
    "₂": "$_2$",
    "′": "$'$",
    "†": r"\dag{}",
    "–": "--",
    "\N{NO-BREAK SPACE}": "~",
}


def latex_table(sheet: str) -> str:
    """From the text of `views/<name>.csv`, a `tabular` that needs the package booktabs."""
    view = pd.read_csv(io.StringIO(sheet), dtype="str", keep_default_na=False)
    return view.map(_text).rename(columns=_text).style.hide().to_latex(hrules=True)


def _text(cell: str) -> str:
    """Less the apostrophe that guards a spreadsheet."""
    return cell.removeprefix("'").translate(str.maketrans(SPELLINGS))
