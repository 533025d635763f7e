"""Where a report's sections begin. A body part or a measurement is a label, and begins none."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from debias_clr.cohort.heading_words import (
    BODY,
    LAST_OF_A_TITLE,
    MOSTLY_PAPERWORK,
    OF_A_SENTENCE,
    PAPERWORK,
    UNITS,
)

TITLES_REMEMBERED = 4096  # The reports of one hospital share a few titles.
_KEPT = r"impressions?|conclusions?|findings?"
_OTHER = (
    r"recommendation(?:s|\(s\))?|notifications?|comparisons?|indications?|technique|addendum"
    r"|history|examination|exam|reason for (?:exam|examination|study)"
)
_TITLE = (
    r"(?:(?:final|overall|clinical|summary|key) )?"
    rf"(?:{_KEPT}|{_OTHER})(?:\(s\))?(?:[ \t]*(?:and|/|&)[ \t]*(?:{_KEPT}|{_OTHER}))?"
)
_LINE_START = r"^[ \t*#]*"
_USUAL = re.compile(
    # None of what follows starts after a small letter, and saying so first spares most tries.
    r"(?-i:(?<![a-z]))(?:"
    # A title opens a line, or a sentence, or is in capitals; and takes a colon ...
    rf"(?:{_LINE_START}|(?<=[.;!?])[ \t]*|(?<=[ \t])[ \t]+|\b(?=(?-i:[A-Z]{{4}})))"
    rf"(?P<inline>{_TITLE})[ \t*]*:\**"
    # ... or has its line to itself, or opens it before a dash.
    rf"|{_LINE_START}(?P<alone>{_TITLE})[ \t*]*(?:$|[-–] )"
    # A signature ends a section, and opens none.
    r"|(?:^[ \t]*|(?<=\.) +)(?:(?:electronically |digitally )?(?:signed|dictated)"
    r"(?: by\b|[ \t]*:)|electronically signed\b|signature[ \t]*:))",
    re.IGNORECASE | re.MULTILINE,
)
_WORDS = (
    r"(?P<title>(?:[A-Z]\.){2,}|(?i:(?:pt|ref|clin|add)\. )?"
    r"[^\W\d_][\w'’()/&#,-]*+(?: {1,2}[\w'’()/&#,-]++){0,7})"
)
_ANY_ON_A_LINE = re.compile(rf"{_LINE_START}{_WORDS}[ \t*]*[:：]\**", re.MULTILINE)
# After a sentence or a wide gap. The blank comes first, so that the search can skip to it.
_ANY_IN_A_LINE = re.compile(
    rf"[ \t](?:(?<=[^\d\s][.;!?].)[ \t]*|(?<=\d\d\. ) *|(?<=[^\s.:)] ) +){_WORDS} ?:"
)
_WITHOUT_COLON = re.compile(
    rf"{_LINE_START}(?P<title>(?:(?:{PAPERWORK}|{MOSTLY_PAPERWORK}|past|and) )*"
    rf"(?:{LAST_OF_A_TITLE}))"
    r"[ \t*]*(?:$|[-–—] )",
    re.IGNORECASE | re.MULTILINE,
)
# A number with a unit, or a ratio such as 1.2, which has none.
_MEASUREMENT = re.compile(
    rf"[ \t]*[~<>≈]? ?(?:\d[\d.,/x× –-]*(?:{UNITS})|\d+\.\d++(?!\.\d))", re.IGNORECASE
)


class Heading(NamedTuple):
    """`title` is in lower case, and is empty for most headings whose section is not kept."""

    start: int
    end: int
    title: str


def find_headings(report: str) -> list[Heading]:
    """In order. Of two that overlap, the first counts, and else the one on our list."""
    usual = [
        Heading(*found.span(), (found["inline"] or found["alone"] or "").lower())
        for found in _USUAL.finditer(report)
    ]
    headings: list[Heading] = []
    for heading in sorted([*usual, *_others(report)], key=lambda each: each.start):
        if not headings or heading.start >= headings[-1].end:
            headings.append(heading)
    return headings


def _others(report: str) -> Iterator[Heading]:
    for found in _ANY_ON_A_LINE.finditer(report):
        if _is_heading(found, looks_like_one=not _continues_a_sentence(found)):
            yield Heading(*found.span(), _kept_word(found["title"]))
    for found in _ANY_IN_A_LINE.finditer(report):
        if _is_heading(found, looks_like_one=found["title"].isupper()):
            yield Heading(*found.span(), _kept_word(found["title"]))
    for found in _WITHOUT_COLON.finditer(report):
        if not _continues_a_sentence(found):
            yield Heading(*found.span(), "")


def _continues_a_sentence(found: re.Match[str]) -> bool:
    """As a line does where the text was wrapped."""
    before = found.string[: found.start()].rstrip(" \t\n")
    return found["title"][0].islower() and not before.endswith(".")


def _is_heading(found: re.Match[str], looks_like_one: bool) -> bool:
    title, rest = found["title"], found.string[found.end() :]
    is_a_time = title[-1].isdigit() and rest[:1].isdigit()
    if is_a_time or _has(OF_A_SENTENCE, title):
        return False
    if _has(PAPERWORK, title) or (_has(MOSTLY_PAPERWORK, title) and not _has(BODY, title)):
        return looks_like_one or title[0].isupper() or found.re is _ANY_IN_A_LINE
    if _kept_word(title):
        return looks_like_one
    return looks_like_one and not _has(BODY, title) and not _MEASUREMENT.match(rest)


@lru_cache(TITLES_REMEMBERED)
def _kept_word(title: str) -> str:
    """`Echo findings` are findings, and `Summary of impressions` an impression."""
    found = re.search(rf"\b(?:{_KEPT})(?:\(s\))?$", title.lower())
    of_the_referrer = _has(r"referr\w+|admitting|order\w*|prior|previous|clinical", title)
    return found[0] if found and not of_the_referrer else ""


@lru_cache(TITLES_REMEMBERED)
def _has(words: str, title: str) -> bool:
    return re.search(rf"\b(?:{words})\b", title, re.IGNORECASE) is not None
