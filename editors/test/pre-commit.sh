#!/usr/bin/env bash
# Commits through real pre-commit, with a hook of this clone's last commit.
# Usage, from the repository's root: editors/test/pre-commit.sh [burunner-system | burunner]
set -euo pipefail

config="repos: [{ repo: 'file://$PWD', rev: '$(git rev-parse HEAD)', hooks: [{ id: ${1:-burunner-system} }] }]"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PRE_COMMIT_HOME="$scratch/cache"
git init --quiet "$scratch/project"
cd "$scratch/project"
echo "$config" >.pre-commit-config.yaml
pre-commit install

commit() { git add --all && git -c user.name=test -c user.email=test@example.com commit --quiet --message test; }

# Takes a suite, and what the hook must say about it.
is_blocked() {
  printf '%b' "$1" >shop.yaml
  if commit >"$scratch/said" 2>&1; then
    echo "A broken suite was committed: $1" >&2
    exit 1
  fi
  grep "$2" "$scratch/said" || { cat "$scratch/said" >&2; exit 1; }
}

printf 'services:\n  web:\n    image: nginx\n' >docker-compose.yaml
printf '{ "name": "shop" }\n' >package.json
printf 'cases:\n  - name: home\n    steps:\n      - Verify the page contains "Hi"\n' >shop.yaml
commit
is_blocked 'cases:\n  - name: home\n    stpes: [Go to /]\n' shop.yaml:3
is_blocked 'cases:\n  - name: "home\n    steps: [\n' shop.yaml:
echo "The good suite was committed, and both broken ones were blocked."
