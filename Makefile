PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
UV := $(or $(shell command -v uv),$(CURDIR)/.tools/bin/uv)
READY := $(VENV)/.installed
# Where Python may not write bytecode itself, every start would take twice as long.
COMPILE := $(BIN)/python -m compileall -q sd_core adapters plugins
export UV

.PHONY: play test test-install install lint format lock

play: $(READY)  ## A short sample game, then the table is yours
	@$(BIN)/shotgun-diaries play --sample

test: $(READY)  ## Every quick test
	$(BIN)/pytest --numprocesses 3 --dist worksteal

.PHONY: test-js-sdk
test-js-sdk: $(READY)  ## A game through matrix-js-sdk, which needs Node 22 or later
	cd tests/adapters/matrix/js_sdk && npm install --no-package-lock --no-audit --no-fund
	$(BIN)/pytest -m js_sdk tests/adapters/matrix

test-install: $(READY)  ## From a wheel and from a git URL, outside the checkout
	$(BIN)/pytest -m install tests/test_installing.py tests/hosting

.PHONY: test-browser test-example docs
test-browser: $(READY)  ## The story in Chromium; its screenshots are left in build/story
	$(BIN)/pytest -m browser tests/core/story

docs/story.png: test-browser
	$(UV) run --quiet --no-project --with pillow docs/story_picture.py

.PHONY: screenshots
screenshots: $(READY)  ## docs/element.png, in Chromium: make screenshots ELEMENT=folder/of/element-web
	$(BIN)/python -m docs.element_picture $(or $(ELEMENT),$(error Set ELEMENT to the folder of an unpacked Element Web))

test-example: | $(UV)  ## The example plugin, installed with the bot into a clean environment
	env=$$(mktemp -d) && trap 'rm -rf "$$env"' EXIT && \
	$(UV) venv --quiet --python $(PYTHON) "$$env" && \
	$(UV) pip install --quiet --python "$$env" . './examples/sd-medic[test]' && \
	cd examples/sd-medic && "$$env/bin/pytest" -p no:cacheprovider

docs: $(READY)  ## Write docs/reference.md from the tables of commands and settings
	$(BIN)/python docs/write_reference.py

.PHONY: promises record test-upgrade test-long
promises: $(READY)  ## What the latest release promised holds, but for the changelog's breaks
	$(BIN)/pytest -m "" tests/promises

record: $(READY)  ## Make the last commit the release that the code is held to
	git diff --stat --exit-code HEAD
	$(BIN)/python -m tests.promises.record . $$(git rev-parse HEAD) > $(VENV)/release.json
	mv $(VENV)/release.json tests/promises/

test-upgrade: $(READY)  ## The previous release, installed from its commit, hands a running game to this code
	$(BIN)/pytest -m upgrade tests/upgrade tests/hosting

test-long: $(READY)  ## Random and whole games, real waits, and most tests on a Synapse
	$(BIN)/pytest --numprocesses 3 --dist loadfile -m long

.PHONY: test-faults
test-faults: $(READY)  ## The long fault tests: 200 kills under load, and outages of ten minutes
	$(BIN)/pytest -m slow -s tests/faults

.PHONY: bench
bench: $(READY)  ## Every measure beside its baseline, or some: make bench ONLY="step story"
	@$(COMPILE)
	@$(BIN)/python -m benchmarks $(ONLY)

install: $(READY)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

lock: | $(UV)  ## Pin the versions for development and CI, and for hosting
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev --output-file requirements/dev.txt
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --constraint requirements/dev.txt --output-file requirements/runtime.txt

$(READY): pyproject.toml requirements/dev.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) $(VENV)
	$(UV) pip install --quiet --python $(VENV) --compile-bytecode \
		--requirement requirements/dev.txt --editable .
	$(COMPILE)
	@touch $@

$(CURDIR)/.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv
