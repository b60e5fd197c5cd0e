PYTHON ?= python3
BIN := .venv/bin
# nbgrader, Jupyter and the tests start programs from the environment by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist loadgroup

.PHONY: setup demo lab test test-full

setup demo lab:
	$(PYTHON) start.py $@

test: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(PYTEST)

test-full: test
	$(PYTEST) -m slow
