#!/usr/bin/env bash
# Type-checks and lints the workspace for Windows. Nothing is linked or run, and the dependencies' C is not compiled.
# Usage: scripts/check-windows.sh [CARGO FLAGS]
set -euo pipefail
cd "$(dirname "$0")/.."

target=x86_64-pc-windows-msvc
version=$(rustc --version | cut -d' ' -f2)
sysroot=${CARGO_TARGET_DIR:-$PWD/target}/tools/rust-std-$target-$version
scripts/install-tool.sh "$sysroot" --no-deps "rust-std-$target=$version"

export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot=$sysroot"
# That C needs Microsoft's headers, and a type check reads no object file.
export CC_x86_64_pc_windows_msvc=true CXX_x86_64_pc_windows_msvc=true
export AR_x86_64_pc_windows_msvc=$PWD/scripts/empty-library.sh
cargo clippy --locked --workspace --target $target "$@" -- --deny warnings
