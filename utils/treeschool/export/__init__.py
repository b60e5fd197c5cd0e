"""Taking work out of a notebook: answers as a Python module, and a model as XGBoost's file."""

from treeschool.export.module_file import run_without_treeschool, write_module
from treeschool.export.xgboost_file import load_in_xgboost

__all__ = ["load_in_xgboost", "run_without_treeschool", "write_module"]
