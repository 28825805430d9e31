PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint lowest bench docs screenshots

run: $(VENV)/.run
	@$(BIN)/mmos $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lowest:
	$(PYTHON) .ci/lowest.py

bench: $(VENV)/.bench
	$(BIN)/python -m tools.bench $(ARGS)

docs: $(VENV)/.dev
	$(BIN)/python -m tools.docs.world_tables
	$(BIN)/python -m tools.docs.field_tables
	$(BIN)/python -m tools.docs.glossary_page

screenshots: $(VENV)/.dev
	$(BIN)/python screenshots/remake.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("mmos needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@ $(VENV)/.run
