import pytest
from hypothesis import settings

from treeschool_grader.course.creation import init

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def new_course(tmp_path):
    return init(tmp_path / "course")
