#!/usr/bin/env bash
# Installs packages of conda-forge in a folder, unless that was done before.
# Usage: scripts/install-tool.sh FOLDER PACKAGE…
set -euo pipefail

[ ! -e "$1/installed" ] || exit 0
command -v micromamba >/dev/null || { echo "micromamba installs ${*: -1}. Get it from https://mamba.readthedocs.io" >&2; exit 1; }
micromamba create --yes --quiet --channel conda-forge --prefix "$@"
touch "$1/installed"
