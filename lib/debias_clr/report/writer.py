"""The one writer of `public/`. A notebook shows nothing that has not passed through it."""

import base64
import io
import json
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from debias_clr.errors import InputError
from debias_clr.report.escaping import markdown_text, spreadsheet_text
from debias_clr.report.published import beside_published
from debias_clr.report.release import PUBLISHED, csv_text, marked, released
from debias_clr.stages.run import Run
from debias_clr.workflow.outputs import CHECKED
from debias_clr.workflow.replay import to_show


class Report:
    def __init__(self, run: Run) -> None:
        self._public = run.folders.public
        self._open = run.study.public_data
        self.quotable_from = run.study.quotable_from

    def table(self, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        """Write `tables/<name>.csv`, and return it as written: the input of views and figures."""
        table, text = self._protected(name, rows)
        self._write(f"tables/{name}.csv", text)
        note = f"Written: `tables/{name}.csv`, {len(table)} rows."
        _display({"text/markdown": note}, table=name, csv=text)
        return to_show(name, table)

    def keep(self, path: Path, rows: pd.DataFrame) -> None:
        """Write a table that later runs will show, under the same protection."""
        path.write_text(self._protected(path.stem, rows)[1], encoding="utf-8")

    def show(self, name: str, view: pd.DataFrame) -> None:
        """Show a table laid out for reading, and write it for the book and as `views/<name>.csv`.

        In a private study, `view` must have been made from what `table` returned.
        """
        if not (self._open or view.attrs.get(PUBLISHED)):
            raise InputError(
                f"report.show({name!r}): this was not made from a published table, so it may hold "
                "small counts. Pass the rows to report.table, and show what that returns"
            )
        cells = view.map(markdown_text).rename(columns=markdown_text)
        text = cells.to_markdown(index=False, disable_numparse=True)
        self._write(f"views/{name}.md", text + "\n")
        notes = "".join(f"\n\n{markdown_text(note)}" for note in view.attrs.get("notes", []))
        self._write(f"views/{name}.notes.md", notes.strip() + "\n")
        # Headings may hold a user's labels. Excel needs the byte order mark to read “−” and “†”.
        sheet = csv_text(view.map(str).rename(columns=spreadsheet_text))
        self._write(f"views/{name}.csv", "\N{BYTE ORDER MARK}" + sheet)
        _display({"text/markdown": text + notes}, view=name)

    def figure(self, name: str, figure: Figure) -> None:
        """Write `figures/<name>.svg`, and `.png` at 300 dpi."""
        figure.savefig(self._path(f"figures/{name}.svg"), metadata={"Date": None})
        figure.savefig(self._path(f"figures/{name}.png"), dpi=300)
        small = io.BytesIO()
        figure.savefig(small, dpi=90)
        plt.close(figure)
        picture = base64.b64encode(small.getvalue()).decode()
        _display({"image/png": picture}, figure=name)

    def findings(self, name: str, findings: dict[str, str]) -> None:
        """Keep numbers and sentences for the book's prose, and show the sentences."""
        self._write(f"findings/{name}.json", json.dumps(findings, indent=1, ensure_ascii=False))
        shown = [
            text
            for key, text in findings.items()
            if text.endswith(".") and not key.startswith(("brief", "summary"))
        ]
        text = "\n\n".join(map(markdown_text, shown))
        _display({"text/markdown": text}, name=name, findings=findings)

    def _protected(self, name: str, rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
        table = marked(beside_published(name, released(rows, self._open)))
        return table, csv_text(table)

    def _path(self, name: str) -> Path:
        path = self._public / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _write(self, name: str, text: str) -> None:
        self._path(name).write_text(text, encoding="utf-8")


def _display(content: dict[str, str], **checked: object) -> None:
    display(content, metadata={CHECKED: checked}, raw=True)
