"""The book, printed by a real browser."""

import re
import shutil
import zlib
from contextlib import suppress

from debias_clr.folders import Folders
from debias_clr.project import project_file
from debias_clr.workflow.book import render
from debias_clr.workflow.pdf import print_book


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
