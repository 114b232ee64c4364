PYTHON ?= python3
BIN = .venv/bin
READY = .venv/.ready

# The tests start Evenhand hundreds of times, and it should not be compiled each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: $(READY)
	@$(BIN)/evenhand grade examples/submissions/module02-python --out evenhand-out/demo
	@echo
	@$(BIN)/python examples/class/make.py evenhand-out/example
	@$(BIN)/evenhand batch evenhand-out/example/download.zip -a gofish --out evenhand-out/class \
		--adjustments evenhand-out/example/adjustments.csv --gradebook evenhand-out/example/worksheet.csv
	@echo
	@echo "To mark this class in your browser: $(BIN)/evenhand review evenhand-out/class"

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
