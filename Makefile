PYTHON ?= python3
BIN := .venv/bin
# nbgrader, Jupyter and the tests start programs from the environment by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist loadgroup

.PHONY: setup site demo lab progress test lint quick test-full

setup site demo lab progress:
	$(PYTHON) start.py $@

# Side by side, since mypy uses one core.
test: setup
	$(MAKE) -j2 lint quick

lint:
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

quick:
	$(PYTEST)

test-full: test
	$(PYTEST) -m slow
