"""The book as one PDF, printed by Chromium."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from debias_clr.disk import disk_fault
from debias_clr.errors import InputError
from debias_clr.folders import Folders
from debias_clr.locks import only_run
from debias_clr.workflow.book import render

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
OFFLINE = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
# A link to a file would put its path on this machine into the PDF. The browser takes such links
# out, since only it knows where each one leads, and which the theme's scripts have added.
UNLINK_FILES = """<script>
addEventListener("beforeprint", () => {
  for (const link of document.querySelectorAll("a[href]")) {
    const url = new URL(link.getAttribute("href"), document.baseURI);
    const target = document.getElementById(decodeURIComponent(url.hash.slice(1)));
    const internal = url.pathname === location.pathname && target;
    if (url.protocol === "file:" && !internal) link.removeAttribute("href");
  }
});
</script>"""


def find_browser() -> str:
    for name in [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else BROWSERS:
        if found := shutil.which(name):
            return found
    raise InputError("Printing needs Chromium or Chrome: install it, or set CHROMIUM to its path")


def print_book(folders: Folders, browser: str) -> Path:
    with only_run(folders.private):
        page = render(folders.private / "book-source", "singlehtml") / "index.html"
        return _print(page, browser).replace(folders.top / "book.pdf")


def _print(page: Path, browser: str) -> Path:
    """The PDF is left beside the page, so that half of one is never taken for the book."""
    pdf = page.with_suffix(".pdf")
    pdf.unlink(missing_ok=True)
    html = page.read_text(encoding="utf-8")
    if UNLINK_FILES not in html:
        page.write_text(html.replace("</head>", f"{UNLINK_FILES}</head>", 1), encoding="utf-8")
    with tempfile.TemporaryDirectory() as profile:
        options = ["--headless", f"--user-data-dir={profile}", "--no-pdf-header-footer", *OFFLINE]
        options += ["--virtual-time-budget=30000", f"--print-to-pdf={pdf}"]
        if os.geteuid() == 0:
            options.append("--no-sandbox")  # Chromium refuses root otherwise.
        done = subprocess.run([browser, *options, page.as_uri()], capture_output=True)
    if done.returncode or not pdf.exists() or b"%%EOF" not in pdf.read_bytes()[-32:]:
        fault = disk_fault(done.stderr.decode(errors="replace"))
        raise InputError(f"{browser} did not print the book. {fault or 'Is the disk full?'}")
    return pdf
