PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
# glmnet has to be compiled; without it, scikit-learn fits the lasso.
EXTRAS := dev$(shell command -v gfortran >/dev/null && echo ,glmnet)

.PHONY: replicate test lint gpu-check

replicate: .venv/installed
	$(BIN)/python -m src.train +experiment=nzebi_20seeds -m

test: lint
	$(BIN)/pytest -n 2

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml .python-version
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@

gpu-check: .venv/installed
	$(BIN)/python -c "import sys, torch; sys.exit(None if torch.cuda.is_available() else 'torch finds no GPU')"
	$(BIN)/pytest tests/models tests/training tests/end_to_end/test_gpu.py
	for options in "" "--backend direct" "--backend spectral" "--precision bf16-mixed" "--width 16"; do \
		$(BIN)/python experiments/benchmarks/wavegan.py --device cuda --steps 30 $$options || exit; \
	done
	$(BIN)/python experiments/benchmarks/gestnet.py first later gpu_20_epochs
