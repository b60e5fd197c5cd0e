"""Score ordinary answers to the capstones with the oldest, Colab's and the newest libraries.

    python -m benchmarks.capstones [--python 3.13]

The exit status is 1 if a model passes a bar with one set of versions and not with another. It is
also 1 unless each clears the bars that its lesson promises, by more than its own scores differ.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pandas as pd
from packaging.requirements import Requirement

from .scores import Score

ROOT = Path(__file__).resolve().parents[2]
XGBOOST = "xgboost" if sys.platform == "darwin" else "xgboost-cpu"
# From pip-freeze.txt of googlecolab/backend-info, at commit 003ff57.
COLAB = {"numpy": "2.1.3", "pandas": "2.2.3", "scikit-learn": "1.6.1", XGBOOST: "3.4.1"}


def lower_bounds() -> list[str]:
    """Return the oldest version that pyproject.toml allows of each library that fits a model."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = [Requirement(line) for line in project["dependencies"]]
    return [f"{r.name}{r.specifier}".replace(">=", "==") for r in needed if r.name in COLAB]


def scores_with(python: str, requirements: list[str]) -> pd.DataFrame:
    """Install these libraries in a new environment, and score every model there."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "Scripts/python.exe" if os.name == "nt" else "bin/python")
        subprocess.check_call([*uv, "venv", "--python", python, folder])
        subprocess.check_call([*uv, "pip", "install", "--python", program, "psutil", *requirements])
        installed = subprocess.check_output([*uv, "pip", "freeze", "--python", program], text=True)
        print(*(line for line in installed.split() if line.partition("==")[0] in COLAB), flush=True)
        path = os.pathsep.join(str(ROOT / name) for name in ("utils", "grader"))
        output = subprocess.check_output(
            [program, "-m", "benchmarks.capstones.scores"],
            cwd=ROOT,
            env=os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1"},
        )
    return pd.DataFrame(json.loads(output), columns=Score._fields)


def report(runs: list[pd.DataFrame]) -> bool:
    """Print each family's scores, and return whether the verdicts agree and the promises hold."""
    values = pd.concat([run["value"] for run in runs], axis=1)
    table = runs[0].assign(least=values.min(axis=1), most=values.max(axis=1))
    table["spread"], table["margin"] = table["most"] - table["least"], table["least"] - table["bar"]
    table["cases"] = table["case"].str.split().str[0]
    summary = (
        table[table["tier"] == 3]
        .groupby(["lab", "family", "cases"], sort=False)
        .agg(
            models=("model", "nunique"),
            least=("least", "min"),
            most=("most", "max"),
            spread=("spread", "max"),
        )
    )
    print(summary.to_string(float_format="{:.1%}".format))

    shown = ["lab", "family", "model", "tier", "case", "bar", "least", "most"]
    differing = table[(table["least"] < table["bar"]) & (table["bar"] <= table["most"])]
    broken = table[(table["tier"] <= table["promised"]) & (table["margin"] <= table["spread"])]
    for title, rows in [("Verdicts that differ", differing), ("Promises that fail", broken)]:
        print(f"\n{title}: {len(rows)}")
        if len(rows):
            print(rows[shown].to_string(index=False, float_format="{:.2%}".format))
    return differing.empty and broken.empty


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the capstones with three sets of versions.")
    parser.add_argument("--python", default="3.13", help="for Colab's and the newest libraries")
    newer = parser.parse_args().python
    runs = [
        scores_with(sys.executable, lower_bounds()),
        scores_with(newer, [f"{name}=={version}" for name, version in COLAB.items()]),
        scores_with(newer, list(COLAB)),
    ]
    sys.exit(not report(runs))


if __name__ == "__main__":
    main()
