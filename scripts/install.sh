#!/usr/bin/env bash
# Installs the named parts with the system's package manager, unless they are there.
# Usage: scripts/install.sh [browser] [firefox] [fonts] [node]
set -euo pipefail

has() { command -v "$1" >/dev/null; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

has_browser() {
  [ -n "${BURUNNER_BROWSER_PATH:-}" ] || has chromium-headless-shell || has chromium || has chromium-browser ||
    has google-chrome || [ -d "/Applications/Google Chrome.app" ] || [ -d /Applications/Chromium.app ]
}

has_firefox() { has firefox || has firefox-esr || [ -d /Applications/Firefox.app ]; }

has_fonts() { [ "$(uname)" = Darwin ] || { has fc-list && [ -n "$(fc-list :lang=zh)" ]; }; }

has_node() { has npm; }

missing=()
for part in "$@"; do "has_$part" || missing+=("$part"); done
[ ${#missing[@]} -gt 0 ] || exit 0
echo "Installing: ${missing[*]}" >&2

browser=chromium
firefox=firefox
node="nodejs npm"
if has apt-get; then
  as_root apt-get update -qq
  install="as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends"
  fonts="fontconfig fonts-noto-cjk"
  if apt-cache show firefox-esr >/dev/null 2>&1; then firefox=firefox-esr; fi
  # The headless shell starts faster, but only newer releases have it.
  if apt-cache show chromium-headless-shell >/dev/null 2>&1; then browser+=" chromium-headless-shell"; fi
  # Chromium refuses to start for other users than root without its sandbox.
  if apt-cache show chromium-sandbox >/dev/null 2>&1; then browser+=" chromium-sandbox"; fi
elif has dnf; then
  install="as_root dnf install -y" fonts="fontconfig google-noto-sans-cjk-fonts"
elif has pacman; then
  install="as_root pacman -S --needed --noconfirm" fonts="fontconfig noto-fonts-cjk"
elif has apk; then
  install="as_root apk add" fonts="fontconfig font-noto-cjk"
elif has brew; then
  install="brew install" browser=google-chrome node=node fonts=font-noto-sans-cjk
else
  echo "No known package manager here. Install these yourself and try again: ${missing[*]}" >&2
  exit 1
fi

for part in "${missing[@]}"; do
  # shellcheck disable=SC2086 # Both are lists of words.
  $install ${!part}
done
