PYTHON ?= python3
BIN := .venv/bin
# nbgrader, Jupyter and the tests start programs from the environment by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist loadgroup

.PHONY: setup site demo lab progress browser test lint quick test-full

setup site demo lab progress:
	$(PYTHON) start.py $@

# The website's tests need Chromium or Chrome. Where there is neither, this installs one.
browser: setup
	@command -v chromium || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install chromium

# Side by side, since mypy uses one core.
test: setup browser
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
