VENV := .venv
PYTHON ?= python3
DATA ?= ../shared/data
FEATURES ?= build/features
THREADS ?= 1
BIN := $(VENV)/bin
# Tools that `make test` starts, such as `tumortracer` itself, come from this environment.
export PATH := $(abspath $(BIN)):$(PATH)
DATA_OPTIONS := --data $(DATA) --features $(FEATURES)
# CI sets this to `--constraint requirements.lock`; users get the newest releases in range.
CONSTRAINTS ?=

.PHONY: demo install test lint lock features models accuracy

demo: $(VENV)/installed
	$(BIN)/tumortracer run --example --outdir demo

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet $(CONSTRAINTS) --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet $(CONSTRAINTS) --editable '.[dev]'
	touch $@

install: $(VENV)/installed-dev

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs uv.
lock:
	uv pip compile --quiet --upgrade --universal --python-version 3.11 --extra dev --no-header \
		--no-annotate pyproject.toml --output-file requirements.lock

features: install
	$(BIN)/python scripts/build_features.py $(DATA_OPTIONS)

models: features
	$(BIN)/python scripts/default_model.py $(DATA_OPTIONS) --threads $(THREADS)
	$(BIN)/python scripts/paper_models.py $(DATA_OPTIONS)

accuracy: features
	$(BIN)/python scripts/check_default.py $(DATA_OPTIONS)
	$(BIN)/python scripts/reproduce_tumortracer.py $(DATA_OPTIONS)
	$(BIN)/python scripts/reproduce_toome.py $(DATA_OPTIONS)

include mk/nextflow.mk mk/galaxy.mk
