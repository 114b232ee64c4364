PYTHON ?= python3
BIN = .venv/bin
READY = .venv/.ready

.PHONY: demo test lint

demo: $(READY)
	@$(BIN)/evenhand grade examples/submissions/module02-python --out evenhand-out/demo

test: $(READY)
	$(BIN)/pytest -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@
