PYTHON ?= python3
CORES ?= 8
BIN := .venv/bin
INSTALLED := .venv/.installed

# The benchmarks read the open benchmark's text where it is present, or else the quick start's.
OPEN_DATA ?= ../shared/corpora/en-es
ifneq ($(wildcard $(OPEN_DATA)),)
BENCH_RESULTS := results/open
BENCH_CONFIG := --configfile workflow/experiments/open.yaml --config data=$(OPEN_DATA)
else
BENCH_RESULTS := results
endif

.PHONY: report test lint bench bench-gpu bench-text docs lock

report: $(INSTALLED)
	$(BIN)/snakemake --cores $(CORES) results/ecom/report.tsv

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

bench: bench-text .venv-eole/.installed
	$(BIN)/python -m benchmarks.speed $(BENCH_RESULTS) --eole .venv-eole/bin/python

# Check the CUDA path, then time it against plain PyTorch.
bench-gpu: bench-text
	$(BIN)/python -c 'import sys, torch; torch.cuda.is_available() or sys.exit("No GPU found.")'
	$(BIN)/pytest tests/test_device.py
	$(BIN)/python -m benchmarks.speed $(BENCH_RESULTS) --only neural learning

bench-text: $(INSTALLED)
	$(BIN)/snakemake $(BENCH_CONFIG) --cores $(CORES) \
		$(BENCH_RESULTS)/general/train/source.txt $(BENCH_RESULTS)/pool/source.txt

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

.venv-eole/.installed: benchmarks/eole-requirements.txt
	test -x .venv-eole/bin/pip || $(PYTHON) -m venv .venv-eole
	.venv-eole/bin/pip install --quiet "$$(grep '^torch==' envs/requirements.lock)" --requirement $<
	.venv-eole/bin/pip install --quiet --no-deps eole==0.6.4
	touch $@
