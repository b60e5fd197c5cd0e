name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - name: Keep line ends, since generated files are compared byte for byte
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          # The solutions' stored outputs come from the libraries that this Python gets.
          python-version: "3.11"
      - name: Install OpenMP for XGBoost
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Test
        if: runner.os != 'Windows'
        run: make test PYTHON=python
      # Ruff and mypy are left to the other systems.
      - name: Test without make
        if: runner.os == 'Windows'
        run: |
          python start.py setup
          source .venv/Scripts/activate
          pytest -q -n auto --dist loadgroup
