"""The sandbox's server, with the libraries that lab 14's answers import already loaded."""

import pandas  # noqa: F401
import sklearn.base  # noqa: F401
import xgboost  # noqa: F401

from treeschool_grader.sandbox.server import main  # noqa: F401
