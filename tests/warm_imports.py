"""What the fork server of `warm` does once, so that no process from it has to."""

import gc
import importlib
import multiprocessing
import pkgutil

import typer.main

import treeschool_grader
from treeschool_grader.cli import app
from treeschool_grader.judging import dispatch, workers
from treeschool_grader.reports import templates

LIBRARIES = ["pytest", "numpy.random", "nbformat", "nbgrader.preprocessors", "nbgrader.apps"]
LIBRARIES += ["nbval.kernel", "ipykernel.kernelapp", "ipywidgets", "matplotlib.figure", "xgboost"]

found = pkgutil.walk_packages(treeschool_grader.__path__, "treeschool_grader.")
# Few tests make a website, and Sphinx would make every copy of this process larger.
skipped = ("treeschool_grader.__main__", "treeschool_grader.site.")
for name in [*LIBRARIES, *(each.name for each in found if not each.name.startswith(skipped))]:
    importlib.import_module(name)
typer.main.get_command(app)
for name in templates._environment().list_templates(["html"]):
    if not name.startswith("site/"):
        templates._environment().get_template(name)

# A command's own workers start warm too, and there is one, since pytest has a process on each core.
workers.get_context = lambda _: multiprocessing.get_context("fork")
dispatch.processors = lambda: 1
# A collection would copy every page that a process shares with the server.
gc.freeze()
