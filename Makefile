COMPANION := target/release/companion
TOOLS := target/tools
PYTHON_BIN := $(CURDIR)/$(TOOLS)/python/bin

.PHONY: report test test-full lint bench pictures binary typst

## Run every experiment, check it, and publish figures/ and report/.
report: typst
	$(COMPANION) build

## The tests that need only Rust and typst. Nothing is compiled in release mode.
test:
	cargo test --locked --no-run
	target/debug/companion setup
	cargo test --locked

## The tests that also need Python, R, Node.js, Chromium, Firefox, pdflatex, poppler and qpdf, on the optimised binary.
test-full: export PATH := $(PYTHON_BIN):$(PATH)
test-full: report $(TOOLS)/python/installed tests/browser/node_modules
	COMPANION="$(COMPANION)" cargo test --locked --test tools
	cd tests/browser && COMPANION="$(CURDIR)/$(COMPANION)" npm test
	tests/install.sh

lint: export PATH := $(PYTHON_BIN):$(PATH)
lint: $(TOOLS)/python/installed tests/browser/node_modules
	cargo fmt --check
	cargo clippy --locked --all-targets --test tools -- -D warnings
	ruff check .
	ruff format --check .
	mypy tests/oracle
	mypy benches
	mypy examples
	mypy src/cells
	cd tests/browser && npm run lint
	shellcheck .ci/run tests/install.sh

## Speed, size and memory against their targets; beside Quarto, if it is on PATH.
bench: export PATH := $(PYTHON_BIN):$(PATH)
bench: report $(TOOLS)/python/installed tests/browser/node_modules $(TOOLS)/python/jupyter
	python3 benches/bench.py $(COMPANION)

## The README's pictures, taken from the slides.
pictures: report tests/browser/node_modules
	cd tests/browser && node pictures.mjs

binary:
	cargo build --release --locked

typst: binary
	$(COMPANION) setup

$(TOOLS)/python/installed: tests/requirements.txt tests/oracle/requirements.txt $(wildcard examples/*/requirements.txt)
	python3 -m venv $(TOOLS)/python
	$(TOOLS)/python/bin/pip install --quiet $(addprefix -r ,$^)
	touch $@

tests/browser/node_modules: tests/browser/package-lock.json
	cd tests/browser && npm ci
	touch $@

# Quarto runs its Python cells through Jupyter.
$(TOOLS)/python/jupyter: benches/requirements.txt $(TOOLS)/python/installed
	$(TOOLS)/python/bin/pip install --quiet -r $<
	touch $@
