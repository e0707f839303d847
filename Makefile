PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# The tests of the verdict's everyday paths, for daily work.
QUICK = tests/trust/test_terms.py tests/trust/test_load.py tests/trust/test_portability.py tests/trust/test_mutants.py \
	tests/trust/test_cases.py tests/checks/test_alone.py tests/checks/test_payoffs.py tests/checks/test_trajectories.py \
	tests/planners tests/reports/test_storage.py tests/reports/test_text.py tests/workers/test_files.py

.PHONY: demo quick test lint setup

demo: $(VENV)/installed
	$(BIN)/cwm demo

quick: setup
	$(BIN)/pytest -n 2 $(QUICK)

test: setup
	$(BIN)/pytest -n 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

setup: $(VENV)/installed-dev

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
