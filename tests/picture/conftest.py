import shutil

import pytest
from playwright.sync_api import sync_playwright

from agent.picture import write_picture

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


# Playwright keeps an event loop running, which must be gone before other modules start theirs.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("no Chromium on PATH: install it, as with `apt install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a memory's picture offline. Any error, dialog or further request fails the test."""
    path, problems = tmp_path / "memory.html", []

    def show(memory, **options):
        write_picture(memory, path)
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == path.as_uri() or problems.append(sent))
        page.goto(path.as_uri())
        return page

    yield show
    for context in browser.contexts:
        context.close()
    assert problems == []
