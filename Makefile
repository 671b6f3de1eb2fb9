# With an environment of your own, such as conda's, pass BIN=<its bin folder> and nothing is installed.
PYTHON ?= python$(shell cat .python-version)
BIN ?= .venv/bin
DATA ?= data/raw
INSTALLED := $(if $(filter .venv/bin,$(BIN)),.venv/installed)

.PHONY: study test lint site publish benchmark

study: $(INSTALLED)
	$(BIN)/detoxis study

test: lint
	$(BIN)/pytest
	$(BIN)/pytest --nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg notebooks/0*.ipynb notebooks/1[012]*.ipynb

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

site: $(INSTALLED)
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs/site --doctree-dir out/.doctrees . out/site
	@echo "Open out/site/index.html"

# Train what results/ lacks, compute its tables afresh, then replay the notebooks in place.
publish: $(INSTALLED)
	test -d "$(DATA)/detoxis" || { echo "Set DATA to the folder of the real corpora."; exit 1; }
	rm -rf results/tables
	$(BIN)/detoxis study --profile published --data "$(DATA)" --out results
	TQDM_DISABLE=1 $(BIN)/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False notebooks/*.ipynb
	$(BIN)/python docs/headline.py

benchmark: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[benchmark]"
	$(BIN)/python benchmarks/training_speed.py $(if $(wildcard $(DATA)/detoxis),--data "$(DATA)")

.venv/installed: pyproject.toml constraints.txt .python-version
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[test]"
	touch $@
