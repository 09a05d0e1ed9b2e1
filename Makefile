.PHONY: eval demo test lint lint-rust lint-scripts rust node browser

NPM_PACKAGES := node_modules/.package-lock.json

# Runs the example suites in a real browser, with no model and no key.
demo: rust browser
	cargo run --locked -- run examples --frozen

test: rust browser
	cargo test --locked --workspace

# Measures a real model: make eval ARGS="--llm ollama --model smollm2:1.7b"
eval: rust browser
	cargo build --locked
	python3 -B benches/eval/evaluate.py $(ARGS)

lint: lint-rust lint-scripts

lint-rust: rust
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings

lint-scripts: $(NPM_PACKAGES)
	npx eslint --max-warnings 0 .
	npx tsc --project tsconfig.json
	npx tsc --project tsconfig.page.json

$(NPM_PACKAGES): package-lock.json | node
	npm ci --ignore-scripts --no-audit --no-fund

rust:
	@command -v cargo >/dev/null || { echo "Rust is not installed. Get it from https://rustup.rs" >&2; exit 1; }

node:
	@scripts/install.sh node

browser:
	@scripts/install.sh browser fonts
