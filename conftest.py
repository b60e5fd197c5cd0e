"""Lets `pytest --nbval solutions` pass on any machine. The tests' own setup is in tests/."""

from pathlib import Path


def pytest_configure(config):
    if not config.getoption("nbval_sanitize_with", None):
        config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests/nbval_sanitize.cfg")
