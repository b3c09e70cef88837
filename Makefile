PYTHON ?= python3
BIN := .venv/bin
# uv skips bytecode by default, and imports then take twice as long.
INSTALL := $(BIN)/uv pip install --quiet --python .venv --compile-bytecode -c requirements.lock

.PHONY: install demo test test-cluster lint bench lock

install: .venv/.installed

demo: install
	$(BIN)/judge-pipeline demo

test: .venv/.installed-dev
	$(BIN)/pytest -n 2

# Starts and stops its own Postgres and Redis: apt-get install postgresql redis-server
test-cluster: .venv/.installed-dev
	$(BIN)/pytest judge_pipeline_tests/cluster

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks.speed $(ARGS)

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate pyproject.toml -o requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/.installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) -e .
	touch $@

.venv/.installed-dev: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) -e ".[dev,encoder,cluster]"
	touch $@ .venv/.installed
