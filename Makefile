PYTHON ?= python3
BIN = .venv/bin
# For example: make check ARGS="--configfile mine.yaml --reference mine"
ARGS =

.PHONY: run test lint check reference schema benchmark lowest environment

run: environment
	$(BIN)/thresholded-spectral run $(ARGS)

test: environment
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

check: environment
	$(BIN)/thresholded-spectral check $(ARGS)

reference: environment
	$(BIN)/thresholded-spectral check --update
	$(BIN)/python docs/generate.py

schema: environment
	$(BIN)/thresholded-spectral schema > config/schema.json

benchmark: environment
	$(BIN)/python benchmarks/run.py $(ARGS)

# The tests, with each direct dependency at its floor in pyproject.toml.
lowest:
	$(PYTHON) -m venv --clear .venv/lowest
	.venv/lowest/bin/python -m pip install --quiet uv
	.venv/lowest/bin/uv pip install --quiet --python .venv/lowest/bin/python --resolution lowest-direct \
		--editable ".[test]"
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 .venv/lowest/bin/pytest --numprocesses auto --dist worksteal $(ARGS)

# An environment holds absolute paths, so it is made again when the clone moves, as when the pins change.
environment:
	@state="$$(pwd -P; cksum requirements.txt pyproject.toml)"; \
	if [ "$$(cat .venv/made-from 2>/dev/null)" != "$$state" ]; then \
		$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11" \
			if sys.version_info < (3, 11) else 0)' && \
		echo "Creating .venv from requirements.txt" && \
		$(PYTHON) -m venv --clear .venv && \
		$(BIN)/python -m pip install --quiet --requirement requirements.txt && \
		$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable . && \
		$(BIN)/python -m compileall -q src && \
		echo "$$state" > .venv/made-from; \
	fi
