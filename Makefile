# The first Python on the path that is new enough. Choose another with `make PYTHON=/path/to/python`.
NEW_ENOUGH = -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python; do \
	if $$name $(NEW_ENOUGH); then echo $$name; exit; fi; done; echo python3)
BIN = .venv/bin
PORT ?= 8000

.PHONY: run install models test lint bench lock

run: models
	@exec $(BIN)/proofdesk serve --port $(PORT)

install: .venv/installed

models: install
	@$(BIN)/proofdesk download_models

# The tests use the default models and the smallest speech model, whatever .env says, and leave your own desk alone.
test: install
	@PROOFDESK_ENV_FILE=/dev/null PROOFDESK_HOME=.venv/home PROOFDESK_SPEECH_MODEL=openai/whisper-tiny \
	$(BIN)/proofdesk download_models --speech
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	PROOFDESK_ENV_FILE=/dev/null PROOFDESK_HOME=.venv/home $(BIN)/mypy

# All of them, or some: `make bench ARGS="speed load"`.
bench: models
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Pin the newest versions that pyproject.toml allows. Run it on Python 3.11, the oldest supported.
lock:
	set -e; fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; $(PYTHON) -m venv "$$fresh"; \
	"$$fresh/bin/pip" install --quiet --editable '.[dev]'; \
	{ echo '# Made by `make lock`. Use it as constraints: pip install -c requirements.lock .'; \
	  "$$fresh/bin/pip" freeze --all --exclude-editable --exclude pip | sed 's/+.*//'; } > requirements.lock

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --constraint requirements.lock --editable '.[dev]'
	@touch $@

$(BIN)/pip:
	@$(PYTHON) $(NEW_ENOUGH) || { echo "Proofdesk needs Python 3.11 or newer, and found: \
	$$($(PYTHON) --version 2>&1). Install a newer one, or name it: make PYTHON=/path/to/python" >&2; exit 1; }
	$(PYTHON) -m venv .venv
