import shutil

import pytest
from hypothesis import settings

from treeschool_grader.authoring.creation import init

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def new_course(tmp_path):
    return init(tmp_path / "course")


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    browser = shutil.which("chromium") or shutil.which("google-chrome")
    assert browser, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        # Formgrader would fetch MathJax.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        chromium = playwright.chromium.launch(executable_path=browser, args=[offline])
        page = chromium.new_page(viewport={"width": 1200, "height": 1000})
        page.set_default_timeout(90_000)
        yield page
        chromium.close()
