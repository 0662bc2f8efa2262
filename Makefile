PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: chat test test-live bench lint

chat: $(VENV)/.installed
	@$(BIN)/entity-memory chat $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest $(ARGS)

test-live: $(VENV)/.installed-dev
	$(BIN)/pytest -m live -s tests/live

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("entity-memory needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

# pip gets no standard input, which may hold the messages for `make chat`.
$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). This takes a minute or two, once." >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check -e . < /dev/null >&2
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ $(VENV)/.installed
