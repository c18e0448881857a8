PYTHON ?= python3
BIN := .venv/bin

.PHONY: replicate test lint

replicate: .venv/installed
	$(BIN)/python -m src.train +experiment=nzebi_20seeds -m

test: lint
	$(BIN)/pytest -n 2

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
