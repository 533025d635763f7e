"""What a reader can take away: each table, figure and notebook."""

import csv
from pathlib import Path
from urllib.parse import unquote, urlparse

import nbformat
import pytest
from PIL import Image

# Written in their chapters, and not computed. The last is the audit's list of measures.
WORDS_ONLY = {"tab-guide", "tab-libraries", "tab-deviations", "tab-tripod", "the-audit"}
# A chapter has the links in the caption, and a notebook just above.
WITH_LINKS = """all => all.map(item => {
  const top = item.closest("figure, .cell_output > *") ?? item;
  const place = top.querySelector("caption, figcaption") ?? top.previousElementSibling;
  const links = [...place?.querySelectorAll("a.download") ?? []];
  return {
    name: item.closest("[id]").id,
    links: Object.fromEntries(links.map(link => [link.textContent, link.href])),
    rows: [...item.rows ?? []].map(row => [...row.cells].map(cell => cell.textContent)),
    shape: item.naturalWidth / item.naturalHeight,
  };
})"""


@pytest.fixture(scope="module")
def items(pages, browser):
    """Every table and figure. Their links need no scripts, and pages open faster without."""
    found = []
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        for file in pages:
            page.goto(file.as_uri())
            found += page.locator("article :is(table, img)").evaluate_all(WITH_LINKS)
    return found


def linked(item, label):
    assert label in item["links"], item["name"]
    return Path(unquote(urlparse(item["links"][label]).path))


def plain(rows):
    """Less the apostrophe that guards a formula, and the page's curly quotes."""
    straight = str.maketrans("‘’“”", "''\"\"")
    return [
        [" ".join(cell.removeprefix("'").translate(straight).split()) for cell in row]
        for row in rows
    ]


def test_each_tables_csv_holds_all_that_it_shows(items):
    tables = [item for item in items if item["rows"] and item["name"] not in WORDS_ONLY]
    assert len(tables) > 70
    for table in tables:
        with linked(table, "CSV").open(encoding="utf-8-sig", newline="") as file:
            assert plain(csv.reader(file)) == plain(table["rows"]), table["name"]


def test_each_figure_links_to_its_png_and_svg(items):
    figures = [item for item in items if not item["rows"]]
    assert len(figures) > 25
    for figure in figures:
        png, svg = linked(figure, "PNG"), linked(figure, "SVG")
        assert png.stem == svg.stem and "<svg" in svg.read_text()
        with Image.open(png) as picture:
            assert picture.format == "PNG"
            assert picture.width / picture.height == pytest.approx(figure["shape"], rel=0.02)


def test_a_notebook_is_saved_from_disk(book, page):
    largest = max(book.glob("_sources/notebooks/*.ipynb"), key=lambda file: file.stat().st_size)
    page.goto((book / f"notebooks/{largest.stem}.html").as_uri())
    page.get_by_label("Download this page").click()
    with page.expect_download() as saving:
        page.locator(".btn-download-source-button").click()
    assert saving.value.suggested_filename == largest.name
    saved = saving.value.path()
    assert saved.read_bytes() == largest.read_bytes()
    assert "{download}" not in saved.read_text()
    nbformat.validate(nbformat.read(saved, as_version=4))
