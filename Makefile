PYTHON ?= python3
WORKERS ?= 4
BIN := .venv/bin
TASK ?= Parser workers keep running after their parent process is killed

.PHONY: demo test check

demo: .venv/installed
	export SATCHEL_HOME="$${SATCHEL_HOME:-$$(mktemp -d)}" && \
	$(BIN)/satchel pack "$(TASK)" && $(BIN)/python examples/demo.py

# Many tests start a process, which is much quicker with its bytecode kept.
test: .venv/installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n $(WORKERS) --dist loadgroup

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt
	@echo "Installing into .venv, which takes about a minute."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
