"""The book on a phone, a tablet and a desk."""

import pytest
from playwright.sync_api import expect

WIDTHS = (360, 768, 1024, 1200, 1440)
PAPER = 690  # A4 less its margins, in pixels.
# The side bar slides to its new place, and the tables are then fitted in a later frame.
SETTLED = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  await Promise.allSettled(document.getAnimations().map(animation => animation.finished));
  for (let count = 0; count < 3; count++) await frame();
}"""
# Text is cut off if it ends outside its own cell, the table's frame or the window.
CUT_OFF = """tables => tables.flatMap(table => {
  const frame = table.parentElement.getBoundingClientRect();
  const cut = [...table.querySelectorAll("caption, th, td")].find(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    const text = range.getBoundingClientRect(), own = cell.getBoundingClientRect();
    const right = Math.min(own.right, frame.right, document.documentElement.clientWidth);
    return text.width && (text.right > right + 1 || text.left < Math.max(frame.left, 0) - 1);
  });
  return cut ? [cut.textContent.trim()] : [];
})"""
# A cell must be on show, under its column's heading or with that heading as its own label.
UNLABELLED = """cells => cells.filter(cell => {
  const heading = cell.closest("table").tHead.rows[0].cells[cell.cellIndex];
  const label = getComputedStyle(cell, "::before").content;
  const named = heading.checkVisibility() || label === JSON.stringify(heading.textContent.trim());
  return !(named && cell.checkVisibility());
}).slice(0, 1).map(cell => cell.textContent)"""


def resize(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate(SETTLED)


@pytest.mark.parametrize("width", WIDTHS)
def test_the_menu_button_shows_and_hides_the_contents(book, page, width):
    resize(page, width)
    page.goto((book / "limitations.html").as_uri())
    button = page.locator("button.primary-toggle:visible")
    chapter = page.locator(".bd-docs-nav a[href='introduction.html']")
    if width >= 992:  # Where the contents stand beside the page from the start.
        button.click()
        expect(chapter).not_to_be_in_viewport(ratio=0.5)
    expect(chapter).not_to_be_in_viewport(ratio=0.5)
    button.click()
    expect(chapter).to_be_in_viewport()
    chapter.click()
    expect(page).to_have_url((book / "introduction.html").as_uri())


def test_only_a_page_with_contents_of_its_own_has_their_button(book, page):
    resize(page, 360)
    button = page.locator("button.secondary-toggle:visible")
    page.goto((book / "methods.html").as_uri())
    button.click()
    expect(page.locator("dialog[open] a").first).to_be_in_viewport()
    page.goto((book / "model_card.html").as_uri())
    expect(button).to_have_count(0)


def test_there_is_one_search_box_and_it_finds(book, page):
    page.goto((book / "limitations.html").as_uri())
    button = page.locator(".search-button__button:visible")
    for width in sorted(WIDTHS, reverse=True):
        resize(page, width)
        expect(button).to_have_count(1)
    button.click()
    page.locator("input[type=search]:visible").fill("sepsis")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a[href^='sepsis.html']").first).to_be_visible()


def test_no_table_is_cut_off(pages, page):
    faults, seen = [], 0
    tables, cells = page.locator("article table"), page.locator("article td")
    for file in pages:
        if "<table" not in file.read_text():
            continue
        page.goto(file.as_uri())
        seen += tables.count()
        for media, width in [*(("screen", width) for width in WIDTHS), ("print", PAPER)]:
            page.emulate_media(media=media)
            resize(page, width)
            found = tables.evaluate_all(CUT_OFF) + cells.evaluate_all(UNLABELLED)
            faults += [(file.name, media, width, text) for text in found]
        page.emulate_media(media="screen")
    assert seen > 70
    assert not faults


def test_rows_stand_alone_on_a_phone_and_in_columns_on_a_desk(book, page):
    resize(page, 360)
    page.goto((book / "results.html").as_uri())
    table = page.locator("#tab-length-of-stay-held-out")
    first, repeat = table.locator("td:first-child").all()[:2]
    shown = "cell => getComputedStyle(cell, '::after').content"
    assert repeat.evaluate(shown) == f'"{first.inner_text()}"'
    resize(page, 1024)
    expect(table.locator("thead")).to_be_visible()
    assert repeat.evaluate(shown) == "none"
