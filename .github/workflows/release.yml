# Builds what `make dist` builds, for each system, and keeps it as the run's artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0
  # So that the binary needs no Visual C++ runtime.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static

defaults:
  run:
    shell: bash

jobs:
  dist:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux binary needs the glibc that it was built with, or a later one: hence an old Ubuntu.
          - { name: linux-x86_64, runner: ubuntu-22.04, everything: true }
          - { name: linux-aarch64, runner: ubuntu-22.04-arm }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: windows-x86_64, runner: windows-2025 }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: python scripts/dist.py ${{ !matrix.everything && '--only-binary' || '' }}
      - name: The wheel installs, and its binary checks the examples
        run: |
          python -m pip install --no-index dist/*.whl
          python -m burunner check examples --frozen
      - name: The crates' packages build
        if: matrix.everything
        run: cargo package --workspace --locked
      - uses: actions/upload-artifact@v7
        with:
          name: burunner-${{ matrix.name }}
          path: dist
          if-no-files-found: error
