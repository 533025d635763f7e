"""The one writer of `public/`. A notebook shows nothing that has not passed through it."""

import base64
import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn.objects as so
from IPython.display import display
from matplotlib.figure import Figure

from debias_clr.errors import InputError
from debias_clr.report.disclosure import NUMBERS
from debias_clr.report.escaping import markdown_text, spreadsheet_text
from debias_clr.report.labels import number
from debias_clr.report.outputs import CHECKED
from debias_clr.report.plots import draw
from debias_clr.report.published import beside_published
from debias_clr.report.release import PUBLISHED, csv_text, marked, released


class Report:
    """Writes tables, views, figures and findings into the folder `public`, and shows them.

    `tables` has each table as it was written, by name. Views, figures and findings are made from
    those. With no `public`, nothing is written or shown.

    Under nbval, `committed` has the notebooks' own tables, and `tables` gets their numbers. A
    rerun's may differ by rounding, but what is printed from these can be compared to the letter.
    """

    def __init__(
        self,
        public: Path | None,
        public_data: bool,
        committed: Mapping[str, pd.DataFrame] | None = None,
        study_name: str = "",
    ) -> None:
        self._study_name = study_name
        self.tables: dict[str, pd.DataFrame] = {}
        self._public, self._open, self._committed = public, public_data, committed or {}

    def table(self, name: str, rows: pd.DataFrame | list[dict]) -> pd.DataFrame:
        """Protect a long-form table's small counts, write `tables/<name>.csv`, and return it.

        In a private study each row needs `patients`: see `docs/privacy.md`.
        """
        table = marked(beside_published(name, released(pd.DataFrame(rows), self._open)))
        text = csv_text(table)
        self._write(f"tables/{_checked(name)}.csv", text)
        note = f"Written: `tables/{name}.csv`, {len(table)} rows."
        self._display({"text/markdown": note}, table=name, csv=text)
        committed = self._committed.get(name)
        if committed is not None and len(committed) == len(table):  # Else the table fails anyway.
            table = table.assign(**{key: committed[key].to_numpy(float) for key in NUMBERS})
        self.tables[name] = table
        return table

    def show(self, name: str, view: pd.DataFrame) -> None:
        """Show a table that is laid out for reading, and write it as `views/<name>.csv` and `.md`.

        In a private study, `view` must have been made from one of `tables`.
        """
        if not (self._open or view.attrs.get(PUBLISHED)):
            raise InputError(
                f"report.show({name!r}): this was not made from a published table, so it may hold "
                "small counts. Pass the rows to report.table, and show what that returns"
            )
        cells = view.map(markdown_text).rename(columns=markdown_text)
        text = cells.to_markdown(index=False, disable_numparse=True)
        text += "".join(f"\n\n{markdown_text(note)}" for note in view.attrs.get("notes", []))
        # Headings may hold a user's labels.
        sheet = csv_text(view.map(str).rename(columns=spreadsheet_text))
        self._write_view(_checked(name), text, sheet)
        self._display({"text/markdown": text}, view=name, sheet=sheet)

    def show_made_up(self, name: str, example: pd.DataFrame, digits: int = 2) -> None:
        """Show a small table of made-up stays as it is. Never pass real ones: nothing is hidden."""
        view = example.map(lambda cell: number(cell, digits) if isinstance(cell, float) else cell)
        self.show(name, marked(view))

    def figure(self, name: str, figure: Any) -> None:
        """Show a figure, and write `figures/<name>.svg`, and `.png` at 300 dpi.

        It may be matplotlib's figure or axes, or seaborn's grid or `Plot`. Draw it from `tables`.
        """
        figure = as_figure(figure)
        if self._public:
            for ending in ("svg", "png"):
                save_figure(figure, self._path(f"figures/{_checked(name)}.{ending}"))
            small = io.BytesIO()
            figure.savefig(small, dpi=90)
            self._display({"image/png": base64.b64encode(small.getvalue()).decode()}, figure=name)
        plt.close(figure)

    def findings(self, name: str, findings: dict[str, str]) -> None:
        """Keep texts for the book's pages, as `{{ name.key }}`, and show the sentences."""
        self._write_findings(_checked(name), findings)
        shown = [
            text
            for key, text in findings.items()
            if text.endswith(".") and not key.startswith(("brief", "summary"))
        ]
        text = "\n\n".join(map(markdown_text, shown))
        self._display({"text/markdown": text}, name=name, findings=findings)

    def restore(self, output: dict) -> None:
        """Write again the table, view or findings that a notebook's output holds."""
        if "table" in output:
            self._write(f"tables/{output['table']}.csv", output["csv"])
        elif "view" in output:
            self._write_view(output["view"], output["text"], output["sheet"])
        elif "findings" in output:
            self._write_findings(output["name"], output["findings"])

    def _write_view(self, name: str, text: str, sheet: str) -> None:
        table, _, notes = text.partition("\n\n")
        self._write(f"views/{name}.md", table + "\n")
        self._write(f"views/{name}.notes.md", notes + "\n")
        # Excel needs the byte order mark to read “−” and “†”.
        self._write(f"views/{name}.csv", "\N{BYTE ORDER MARK}" + sheet)

    def _write_findings(self, name: str, findings: dict[str, str]) -> None:
        self._write(f"findings/{name}.json", json.dumps(findings, indent=1, ensure_ascii=False))

    def _path(self, name: str) -> Path:
        assert self._public
        path = self._public / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _write(self, name: str, text: str) -> None:
        if self._public:
            self._path(name).write_text(text, encoding="utf-8")

    def _display(self, content: dict[str, str], **checked: object) -> None:
        if self._public:
            display(content, metadata={CHECKED: checked | {"study": self._study_name}}, raw=True)


def as_figure(drawn: Any) -> Figure:
    return draw(drawn, 4) if isinstance(drawn, so.Plot) else drawn.figure


def save_figure(figure: Figure, file: Path) -> None:
    """In the format of the file's ending. With no date, equal figures are equal files."""
    undated = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
    figure.savefig(file, dpi=300, metadata=undated.get(file.suffix.lower()))


def _checked(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name):
        raise InputError("report: a result's name may have only letters, digits, `_` and `-`")
    return name
