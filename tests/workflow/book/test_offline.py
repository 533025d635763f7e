"""Every page works from disk."""

from pathlib import Path
from urllib.parse import unquote, urlparse


def test_maths_figures_and_links_work_offline(pages, page):
    faults, links, anchors, formulas, images = [], set(), set(), 0, 0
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
