import pytest

from term.stand_in import stand_in_judge


@pytest.fixture(autouse=True)
def _with_the_stand_in(request):
    """These tests are of what happens around the judge. `test_upgrade` needs the real one."""
    if request.module.__name__.endswith("test_upgrade"):
        yield
    else:
        with stand_in_judge():
            yield
