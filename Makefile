.PHONY: bench eval trust demo test test-firefox test-gitea challenge-gitea test-vscode test-neovim test-pre-commit vsix binary page-script report-page released-api lint lint-rust lint-scripts rust node browser firefox

NPM_PACKAGES := node_modules/.package-lock.json
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))

PAGE_SCRIPT := runtime/src/page/script/bundle.js
# A pattern with \p{…} is slow to parse. The `supported` flag has it built when it is used, and not in every document.
BUNDLE_PAGE_SCRIPT := npx esbuild runtime/src/page/script/main.js --bundle --global-name=burunner --target=es2023 \
	--minify --supported:regexp-unicode-property-escapes=false --log-level=warning \
	--banner:js='"use strict"; // Made by `make page-script`. Includes dom-accessibility-api, (c) 2020 Sebastian Silbermann, MIT licence.' \
	| node scripts/rename-members.js

REPORT_PAGE := runtime/src/report/html/page/bundle.js
BUNDLE_REPORT_PAGE := npx esbuild runtime/src/report/html/page/main.tsx --bundle --target=es2022 --minify \
	--charset=utf8 --log-level=warning \
	--banner:js='// Made by `make report-page`. Includes Preact, (c) 2015-present Jason Miller, MIT licence.'

IN_FIREFOX := TEST_BROWSER=firefox cargo test --locked --workspace --test cli -- --skip browser::firefox::
# The modules of tests/cli/browser that are about the driver. The others are about the scripts above it.
DRIVER_TESTS := actions downloads emulation faults frames gestures routes scripts sessions storage tabs

# Runs the example suites in a real browser, with no model and no key.
demo: rust browser
	cargo run --locked -- run examples --frozen --html report.html --trace on

test: rust browser firefox $(NPM_PACKAGES)
	cargo test --locked --workspace
	$(IN_FIREFOX) $(DRIVER_TESTS:%=browser::%::)
	node --test --test-concurrency=1 tests/mcp/*.test.js
	npm test --workspace editors/vscode

# All the browser tests. Each starts a Firefox, which takes too long for `make test`.
test-firefox: rust browser firefox $(NPM_PACKAGES)
	$(IN_FIREFOX) browser::

# Installs Gitea with micromamba, and runs its suite three times on one server, and once in Firefox.
test-gitea: binary browser firefox
	tests/gitea/serve.sh sh -ec 'for run in 1 2 3; do cargo run --quiet --locked -- run tests/gitea --frozen -p 4; done'
	BURUNNER_BROWSER_CHANNEL=firefox tests/gitea/serve.sh cargo run --quiet --locked -- run tests/gitea --frozen

# No planted fault may survive that suite.
challenge-gitea: binary browser
	tests/gitea/serve.sh cargo run --quiet --locked -- challenge tests/gitea -p 2

# These three need a program that `make test` does not install: see editors/README.md.
test-vscode test-neovim test-pre-commit: export PATH := $(TARGET)/debug:$(PATH)

test-vscode: binary browser vsix
	node editors/vscode/test/in-vscode.mjs editors/vscode/burunner.vsix $(SCREENSHOT)

test-neovim: binary
	nvim --headless --clean -l editors/test/neovim.lua

test-pre-commit: binary
	editors/test/pre-commit.sh

vsix: $(NPM_PACKAGES)
	npm run package --workspace editors/vscode

binary: rust
	cargo build --locked

# Bundles the modules that run in the page. The bundle is committed, so that `cargo install` needs no Node.
page-script: $(NPM_PACKAGES)
	$(BUNDLE_PAGE_SCRIPT) >$(PAGE_SCRIPT)

# Bundles the HTML report's program, which is committed for the same reason.
report-page: $(NPM_PACKAGES)
	$(BUNDLE_REPORT_PAGE) --outfile=$(REPORT_PAGE)

# The figures of docs/performance.md. For some of them: make bench ARGS="cases outline"
bench: rust browser firefox $(NPM_PACKAGES)
	cargo build --locked --release
	node benches/bench.js target/release/burunner $(ARGS)

# Measures a real model: make eval ARGS="--llm ollama --model smollm2:1.7b"
eval: rust browser
	cargo build --locked
	python3 -B benches/eval/evaluate.py $(ARGS)

# The figures of docs/trust.md. For some variants: make trust ARGS="--only 'django / sort'"
trust: binary browser node
	benches/trust/install.sh $(TARGET)/trust
	tests/gitea/serve.sh node benches/trust/trust.js $(TARGET)/debug/burunner $(TARGET)/trust $(ARGS)

# The command line of the last release must still compile against these crates.
released-api: rust
	scripts/check-released-api.sh

.PHONY: dist test-dist check-windows lint-workflows

# The archive, the wheel, the crates' packages and the extension, in dist/. For a quick try: make dist PROFILE=dev
dist: rust $(NPM_PACKAGES)
	python3 scripts/dist.py --profile $(or $(PROFILE),release)

# Runs a suite with what `make dist` has built.
test-dist: browser
	scripts/test-dist.sh

check-windows: rust
	scripts/check-windows.sh $(ARGS)

lint-workflows:
	scripts/install-tool.sh $(TARGET)/tools/actionlint-1.7.12 actionlint=1.7.12
	$(TARGET)/tools/actionlint-1.7.12/bin/actionlint .github/workflows/*.yml examples/ci/github-actions.yml

lint: lint-rust lint-scripts

lint-rust: rust
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings

lint-scripts: $(NPM_PACKAGES)
	npx eslint --max-warnings 0 .
	npx tsc --project tsconfig.json
	npx tsc --project tsconfig.page.json
	npx tsc --project runtime/src/report/html/page
	npx tsc --project editors/vscode
	$(BUNDLE_PAGE_SCRIPT) | cmp -s - $(PAGE_SCRIPT) || { echo "$(PAGE_SCRIPT) is stale: run make page-script" >&2; exit 1; }
	$(BUNDLE_REPORT_PAGE) | cmp -s - $(REPORT_PAGE) || { echo "$(REPORT_PAGE) is stale: run make report-page" >&2; exit 1; }

$(NPM_PACKAGES): package-lock.json | node
	npm ci --ignore-scripts --no-audit --no-fund

rust:
	@command -v cargo >/dev/null || { echo "Rust is not installed. Get it from https://rustup.rs" >&2; exit 1; }

node:
	@scripts/install.sh node

browser:
	@scripts/install.sh browser fonts

# After the browser, since a package manager installs one thing at a time.
firefox: browser
	@scripts/install.sh firefox
