import os
import shutil

import pytest


# By module: an open Playwright keeps an event loop running, which would trip later tests.
@pytest.fixture(scope="module")
def browser():
    """Headless Chromium: the system's, or else Playwright's own."""
    from playwright.sync_api import Error, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, names)), None)
            )
        except Error as error:
            reason = (
                f"Chromium cannot be started; try `playwright install chromium`. {str(error).splitlines()[0]}"
            )
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, tmp_path):
    """Open HTML from a file, as its reader would."""
    context = browser.new_context()

    def open_html(html, *, name="page.html", width=1000, scheme="light"):
        (tmp_path / name).write_bytes(html.encode(errors="replace"))
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto((tmp_path / name).as_uri())
        return page

    yield open_html
    context.close()
