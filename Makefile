PYTHON ?= python3
CORES ?= 8
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: report test lint docs lock

report: $(INSTALLED)
	$(BIN)/snakemake --cores $(CORES) results/ecom/report.tsv

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# The config's reference page and JSON schema, from its typed definition.
docs: $(INSTALLED)
	$(BIN)/python -m mtadapt.config.reference docs/configuration.md workflow/config.schema.json

# Pin what .venv holds. PyTorch's build label is left out, so that each platform gets its own.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > envs/requirements.lock

$(INSTALLED): pyproject.toml envs/requirements.lock
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/requirements.lock --editable '.[dev]'
	touch $@
