"""The part of a procedure report that the paper keeps."""

import re

from debias_clr.cohort.headings import find_headings
from debias_clr.cohort.line_breaks import with_line_breaks


def extract_section(report: str) -> str | None:
    """From a report's text: its impression or conclusion, else its findings, else None.

    A section runs to the next heading or signature. Repeated sections are joined.
    """
    report = with_line_breaks(report)
    headings = find_headings(report)
    ends = [heading.start for heading in headings[1:]] + [len(report)]
    sections = [
        (heading.title, report[heading.end : end].strip())
        for heading, end in zip(headings, ends, strict=False)
    ]
    for wanted in ("impression|conclusion", "finding"):
        if texts := [text for title, text in sections if text and re.search(wanted, title)]:
            return "\n".join(texts)
    return None
