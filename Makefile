PYTHON ?= python3
BIN := .venv/bin
unexport PYTHONDONTWRITEBYTECODE  # Without bytecode, each process would compile chartgen again.

.PHONY: test quick lint demo snapshots docs shapes bench tools clean

test: lint tools  ## Everything, with both Helms and a real control plane
	$(BIN)/pytest -n auto --dist worksteal

quick: lint tools  ## With one Helm, and without the control plane and the slow tests
	QUICK=1 $(BIN)/pytest -n auto --dist worksteal -m "not cluster and not slow"

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

demo: .venv/installed
	$(BIN)/chartgen render examples/deployment.yaml --vendor nvidia

snapshots: tools  ## Record the project's own snapshots again
	rm -rf snapshots
	$(BIN)/pytest tests/test_own_snapshots.py --snapshot-update

docs: .venv/dev  ## Rewrite the reference pages that come from data
	$(BIN)/python scripts/generate_docs.py

shapes: .venv/dev  ## Rewrite the table of Kubernetes' fields from its OpenAPI documents
	rm -rf .tools/openapi
	$(BIN)/python -m pip download --quiet --no-deps --dest .tools/openapi kubernetes-validate
	$(BIN)/python scripts/generate_shapes.py .tools/openapi/*.whl

bench: tools  ## Time whole processes side by side
	$(BIN)/python -m benchmarks

tools: .venv/dev
	$(BIN)/python scripts/install_tools.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ .venv/installed

clean:
	rm -rf .venv .tools
