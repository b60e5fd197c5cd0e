import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Send a lab's quick proofs to one worker, which then makes each case and grading once."""
    for item in items:
        is_proof = item.path.name in ("test_exercises.py", "test_lazy_answers.py")
        if is_proof and not item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.xdist_group(item.callspec.params["lab"]))
