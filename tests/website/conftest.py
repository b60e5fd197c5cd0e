import pytest
from filelock import FileLock

from own_course.editing import small_course
from support import CHECKOUT, FIRST, slow_but, treeschool
from treeschool_grader.course import Course
from website.tabs import ChromiumTab, FirefoxTab, serving


def made_once(tmp_path_factory, worker_id, name, make):
    """Return a folder that `make` fills, once for all the workers of this run."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / name
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "site/index.html").exists():
            folder.mkdir(exist_ok=True)
            make(folder)
    return folder / "site"


@pytest.fixture(scope="session")
def first_site(tmp_path_factory, worker_id):
    """The site of a course that has lab 1 alone."""

    def make(folder):
        small_course(folder / "course", FIRST)
        treeschool(Course(folder), "site", "site", "--course", "course")

    return made_once(tmp_path_factory, worker_id, "first-site", make)


@pytest.fixture(scope="session")
def whole_site(tmp_path_factory, worker_id):
    """The learner's edition."""

    def make(folder):
        assert treeschool(CHECKOUT, "site", folder / "site", "--learner").stderr == ""

    return made_once(tmp_path_factory, worker_id, "whole-site", make)


@pytest.fixture
def first_address(first_site):
    with serving(first_site) as address:
        yield address


@pytest.fixture
def whole_address(whole_site):
    with serving(whole_site) as address:
        yield address


@pytest.fixture
def chromium(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield ChromiumTab(page)
    assert errors == []


@pytest.fixture
def firefox(tmp_path_factory):
    tab = FirefoxTab(tmp_path_factory.mktemp("downloads"))
    yield tab
    tab.driver.quit()


@pytest.fixture(params=slow_but(["chromium", "firefox"], "chromium"))
def tab(request):
    return request.getfixturevalue(request.param)
