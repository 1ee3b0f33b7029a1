PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PORT ?= 8000
OUT ?= .

.PHONY: book test test-install test-notebooks test-site lint bench serve lab clean

# --all re-reads every page; one whose cells and package are unchanged comes from the cache.
book: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter-book build . --path-output $(OUT) -W -n --keep-going --all

test: $(READY)
	$(BIN)/pytest -n auto --dist worksteal

test-install: $(READY)
	$(BIN)/pytest -n auto -m install tests/test_install.py

test-notebooks: $(READY)
	$(BIN)/pytest -n auto --dist worksteal -m notebooks tests/test_notebooks.py

test-site: $(READY) _build/html/index.html
	$(BIN)/pytest -n auto -m browser tests/site

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python -m tests.benchmarks

serve: $(READY) _build/html/index.html
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

lab: $(READY)
	JUPYTERLAB_SETTINGS_DIR="$(CURDIR)/book/_lab" $(BIN)/jupyter lab book

clean:
	rm -rf _build

_build/html/index.html:
	$(MAKE) book

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@
