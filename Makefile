PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test extras lint screenshots locale

run: .venv/.installed
	$(BIN)/tui-ir $(SOURCE)

test: .venv/.installed-test
	$(BIN)/python -m pytest -q -n auto

extras: .venv/.installed-opensearch .venv/.installed-datasets .venv/.installed-dense

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshots: .venv/.installed-screenshots
	$(BIN)/python screenshots/make.py

locale: .venv/.installed-test
	$(BIN)/python tui_ir/locale/update.py

.venv/.installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
