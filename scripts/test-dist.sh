#!/usr/bin/env bash
# Outside the checkout, runs a suite in a browser with the wheel and with the archive that are in dist/.
set -euo pipefail

dist=$(cd "$(dirname "$0")/.." && pwd)/dist
[ -d "$dist" ] || { echo "There is no dist/. Run make dist first." >&2; exit 1; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Takes the command that starts burunner. The starter suite must pass, and fail once its page greets otherwise.
runs_a_suite() (
  cd "$(mktemp -d "$scratch/a project.XXXXXX")"
  "$@" init >/dev/null
  "$@" run suite.yaml --frozen --html report.html
  test -s report.html
  sed -i.old s/Hello/Goodbye/ starter-site/index.html
  "$@" run suite.yaml --frozen --tags smoke >said && code=0 || code=$?
  [ $code = 1 ] || { cat said; echo "A failing suite gave exit code $code with: $*" >&2; exit 1; }
)

python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check --no-index "$dist"/*.whl
runs_a_suite "$scratch/venv/bin/burunner"
runs_a_suite "$scratch/venv/bin/python" -m burunner

tar -xzf "$dist"/*.tar.gz
runs_a_suite "$scratch"/burunner-*/burunner
echo "The wheel, python -m burunner and the archive each ran a suite."
