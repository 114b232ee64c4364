"""Fixtures that open pages in the `chromium` on PATH."""

import shutil

import pytest


# Not for the whole session: Playwright keeps an event loop running, which other tests should not meet.
@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("google-chrome") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("Chromium is not on PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def _shared_context(browser):
    return browser.new_context(offline=True)


@pytest.fixture
def open_page(browser, _shared_context, tmp_path):
    """`open_page(html or path, width=, scheme=, scripts=)` gives a Playwright page.

    The test fails if the page asks for anything but a file, logs an error or opens a dialogue.
    """
    opened, complaints = [], []

    def open_(content, *, width=1200, scheme="light", scripts=True):
        path = content
        if isinstance(content, str):
            path = tmp_path / f"page{len(opened)}.html"
            path.write_text(content, encoding="utf-8")
        page = _shared_context.new_page() if scripts else browser.new_page(java_script_enabled=False, offline=True)
        opened.append(page)
        page.set_default_timeout(60_000)
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.on("request", lambda request: request.url.startswith("file:") or complaints.append(request.url))
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri())
        return page

    yield open_
    for page in opened:
        page.close()
    assert complaints == []
