"""The built book, opened from disk in a real browser with no network."""

import pytest
from playwright.sync_api import sync_playwright

from debias_clr import InputError
from debias_clr.workflow.pdf import OFFLINE, find_browser


@pytest.fixture(scope="module")
def chromium():
    try:
        return find_browser()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True, reduced_motion="reduce") as context:
        context.set_default_timeout(10_000)
        yield context.new_page()


@pytest.fixture(scope="module")
def book(project):
    return project.results / "book"


@pytest.fixture(scope="module")
def pages(book):
    return sorted([*book.glob("*.html"), *book.glob("notebooks/*.html")])
