"""The built book, opened from disk in a real browser."""

import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from playwright.sync_api import sync_playwright

from debias_clr import InputError
from debias_clr.folders import Folders
from debias_clr.project import project_file
from debias_clr.workflow.book import render
from debias_clr.workflow.pdf import OFFLINE, find_browser, print_book


@pytest.fixture(scope="module")
def chromium():
    try:
        return find_browser()
    except InputError as error:
        pytest.skip(str(error))


def test_maths_figures_and_links_work_offline(project, chromium):
    pages = [*project.results.glob("book/*.html"), *project.results.glob("book/notebooks/*.html")]
    faults, links, anchors, formulas, images = [], set(), set(), 0, 0
    with sync_playwright() as playwright:
        page = (
            playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
            .new_context(offline=True)
            .new_page()
        )
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(str(error)))
        for file in pages:
            page.goto(file.as_uri())
            if maths := page.locator("article .math").count():
                page.wait_for_function(
                    f"document.querySelectorAll('.math mjx-container').length >= {maths}"
                )
            assert not page.locator("mjx-merror").count(), file.name
            widths = page.eval_on_selector_all("article img", "all => all.map(i => i.naturalWidth)")
            assert all(widths), file.name
            prose = " ".join(page.locator("article p").all_inner_texts())
            assert "{{" not in prose and " nan" not in prose, file.name
            formulas, images = formulas + maths, images + len(widths)
            links |= set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))
            ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
            anchors |= {(file, name) for name in ["", *ids]}
    assert not faults
    assert formulas > 10 and images > 10
    for link in map(urlparse, links):
        if link.scheme == "file":
            target = Path(unquote(link.path))
            assert target.exists(), link
            assert target not in pages or (target, link.fragment) in anchors, link


def unpacked(pdf):
    """Its bytes, and those of every compressed stream in it."""
    parts = [pdf.read_bytes()]
    for stream in re.findall(rb"(?s)stream\n(.*?)endstream", parts[0]):
        with suppress(zlib.error):
            parts.append(zlib.decompress(stream))
    return b"".join(parts)


def assert_no_local_path(content, top):
    for trace in ("file:/", "book-source", str(top), top.as_uri().removeprefix("file://")):
        assert trace.encode() not in content


def test_a_pdf_keeps_its_links_but_those_to_files(tmp_path, chromium):
    folders = Folders.create(tmp_path, "a ward")
    source = folders.private / "book-source"
    (source / "public").mkdir(parents=True)
    shutil.copy(project_file("book", "_config.yml"), source)
    files = {
        "_toc.yml": "format: jb-book\nroot: index\nchapters: [{file: second}]",
        "references.bib": "",
        "public/table.csv": "a\n1\n",
        "public/figure.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        "index.md": "# First\n\n{download}`CSV <public/table.csv>`, [on](second.md), "
        "[web](https://example.org/a), {ref}`down <part>`.\n\n"
        "```{figure} public/figure.svg\n:width: 50%\nA figure\n```\n",
        "second.md": "# Second\n\n(part)=\n## Part\n\nText.\n",
    }
    for name, text in files.items():
        (source / name).write_text(text)
    content = unpacked(print_book(folders, chromium))
    assert_no_local_path(content, tmp_path)
    assert b"/URI (https://example.org/a)" in content
    assert b"/Dest /part" in content and b"/Dest /document-second" in content
    for file in render(source, "html").rglob("*"):
        assert file.is_dir() or str(tmp_path).encode() not in file.read_bytes(), file


def test_it_prints(project, chromium):
    project.shell("debias-clr pdf studies/small.yaml")
    assert (project.results / "book.pdf").read_bytes().count(b"/Type /Page\n") > 15
    content = unpacked(project.results / "book.pdf")
    assert_no_local_path(content, project.top)
    assert b"/URI (https://" in content and b"/Dest /" in content
