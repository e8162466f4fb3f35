"""A page in the machine's Chromium."""

import shutil

import pytest

FONT_PIXELS = "texts => texts.map(text => text.getAttribute('font-size') * text.getScreenCTM().a)"
"""For `evaluate_all`: how large each of a drawing's texts is on the screen."""


@pytest.fixture(scope="module")
def chromium():
    """Not for a whole session: while Playwright is open, `asyncio.run` fails, and a site cannot warm up."""
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Should a page try another host after all, the request is recorded and goes nowhere.
        only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        # Imitating a graphics card takes more of the processor than drawing without one.
        flags = [only_here, "--disable-quic", "--disable-gpu", "--disable-software-rasterizer"]
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """`page.requests_made` lists every address that the page asked for, unless its own policy forbade it."""
    opened = chromium.new_context(viewport={"width": 1400, "height": 900}).new_page()
    opened.requests_made = []
    opened.on("request", lambda request: opened.requests_made.append(request.url))
    opened.on(
        "requestfailed", lambda request: request.failure == "csp" and opened.requests_made.remove(request.url)
    )
    opened.on("websocket", lambda socket: opened.requests_made.append(socket.url))
    yield opened
    opened.context.close()
