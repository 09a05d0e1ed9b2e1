"""Builds what a release consists of into dist/, which it empties first. It publishes nothing."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
IS_WINDOWS = sys.platform == "win32"
BINARY = "burunner.exe" if IS_WINDOWS else "burunner"
NOTICES = ROOT / "LICENSE-THIRD-PARTY.txt"


def manifest(name: str) -> dict:
    return tomllib.loads((ROOT / name).read_text(encoding="utf-8"))


VERSION: str = manifest("Cargo.toml")["workspace"]["package"]["version"]


def run(program: str | Path, *args: str | Path) -> str:
    # On Windows npm is npm.cmd, which only a search finds.
    command = [shutil.which(program) or sys.exit(f"{program} is not installed"), *args]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{Path(program).name} failed with exit code {done.returncode}")
    return done.stdout.strip()


def install_maturin() -> Path:
    folder = TARGET / "tools" / "maturin"
    programs = folder / ("Scripts" if IS_WINDOWS else "bin")
    venv.create(folder, with_pip=True, symlinks=not IS_WINDOWS)
    requirements = manifest("pyproject.toml")["build-system"]["requires"]
    run(programs / "pip", "install", "--quiet", "--disable-pip-version-check", *requirements)
    return programs / "maturin"


def build_wheel(profile: str) -> Path:
    run(install_maturin(), "build", "--profile", profile, "--out", DIST)
    [wheel] = DIST.glob("*.whl")
    return wheel


def build_archive(wheel: Path) -> None:
    """It holds the wheel's binary, so that is compiled once."""
    name = f"burunner-{VERSION}-{run('rustc', '--print', 'host-tuple')}"
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(wheel) as packed:
        folder = Path(scratch, name)
        folder.mkdir()
        (folder / BINARY).write_bytes(packed.read(f"burunner-{VERSION}.data/scripts/{BINARY}"))
        (folder / BINARY).chmod(0o755)
        for file in [*ROOT.glob("LICENSE*"), *ROOT.glob("README*.md")]:
            shutil.copy(file, folder)
        shutil.copytree(ROOT / "docs", folder / "docs")
        shutil.make_archive(str(DIST / name), "zip" if IS_WINDOWS else "gztar", scratch, name)


def build_crates() -> None:
    # To verify them would be to compile everything again.
    run("cargo", "package", "--workspace", "--locked", "--no-verify", "--allow-dirty", "--quiet")
    for crate in (TARGET / "package").glob(f"burunner*-{VERSION}.crate"):
        shutil.copy(crate, DIST)


def build_extension() -> None:
    run("npm", "run", "package", "--workspace", "editors/vscode")
    shutil.copy(ROOT / "editors/vscode/burunner.vsix", DIST / f"burunner-{VERSION}.vsix")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="release", help="cargo's profile")
    parser.add_argument("--only-binary", action="store_true", help="leave out what is the same on every system")
    args = parser.parse_args()

    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    if not args.only_binary:
        build_crates()
        build_extension()
    run("node", "scripts/notices.js", "binary")
    try:
        build_archive(build_wheel(args.profile))
    finally:
        NOTICES.unlink()
    for file in sorted(DIST.iterdir()):
        print(f"{file.stat().st_size / 1e6:6.1f} MB  {file.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
