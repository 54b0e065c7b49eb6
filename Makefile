PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint benchmark clean

install: .venv/.run

# The demo needs no torch, so it does not wait for it.
.venv/.run: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv --compile-bytecode --editable ".[broker,report]"
	touch $@

.venv/.dev: .venv/.run
	$(BIN)/uv pip install --quiet --python .venv --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/reviewlens demo

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test: .venv/.dev
	$(BIN)/pytest

# shapiq needs Python 3.12 or later.
.venv-peers/.ready: pyproject.toml benchmarks/peers.txt | install
	$(BIN)/uv venv --allow-existing --python ">=3.12" .venv-peers
	$(BIN)/uv pip install --quiet --python .venv-peers --editable ".[dev]" --requirements benchmarks/peers.txt
	touch $@

# kss's MeCab binding cannot share an environment with ours.
.venv-kss/.ready: | install
	$(BIN)/uv venv --allow-existing --python .venv .venv-kss
	$(BIN)/uv pip install --quiet --python .venv-kss kss python-mecab-ko
	touch $@

benchmark: .venv-peers/.ready .venv-kss/.ready
	.venv-peers/bin/python -m benchmarks $(ONLY)

clean:
	rm -rf .venv .venv-*
