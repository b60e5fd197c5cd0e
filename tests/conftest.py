import compileall
import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

TESTS = Path(__file__).parent

# These are set before NumPy or jsonschema is imported, here or in a program that a test starts.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Without bytecode, an environment that a test installs would compile its libraries at every start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
_left_out = str(TESTS / "left_out")
sys.path.insert(0, _left_out)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_left_out, os.getenv("PYTHONPATH")]))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionstart():
    # The sandbox cannot store bytecode, so each of its processes would compile our code again.
    for package in ("utils", "grader"):
        compileall.compile_dir(TESTS.parent / package, quiet=2)


def pytest_collection_modifyitems(items):
    """Begin with the longest tests, so that no worker is left to finish alone."""
    longest = ("test_round_trip.py", "test_model.py", "test_released_term.py", "test_notebooks.py")
    items.sort(key=lambda item: item.path.name not in longest)


def pytest_collection_finish():
    # Or else each collection of garbage would walk through all the libraries again.
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def warm_workers():
    """Let `grade` start one warm worker. With `cold=True`, it starts them as for a user."""
    from treeschool_grader.judging import dispatch, workers
    from warm import fork_server

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dispatch, "processors", lambda: 1)
        if sys.platform == "linux":
            patch.setattr(workers, "get_context", lambda _: fork_server())
        yield


@pytest.fixture
def new_course(tmp_path):
    from support import fresh_course

    return fresh_course(tmp_path / "course")


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        places = ["chromium", "google-chrome", playwright.chromium.executable_path]
        browser = next(filter(None, map(shutil.which, places)), None)
        # On macOS and Windows, Chrome is not on the PATH, and Playwright knows where it is.
        which = {"executable_path": browser} if browser else {"channel": "chrome"}
        # Formgrader would fetch MathJax.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        chromium = playwright.chromium.launch(**which, args=[offline])
        context = chromium.new_context(viewport={"width": 1200, "height": 1000})
        context.set_default_timeout(90_000)
        yield context.new_page()
        chromium.close()
