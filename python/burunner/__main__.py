"""`python -m burunner` starts the binary that was installed with this package, whether or not that is on PATH."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files


def main() -> None:
    name = "burunner.exe" if sys.platform == "win32" else "burunner"
    program = next(str(file.locate()) for file in files("burunner") or [] if file.name == name)
    command = [program, *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows has no exec. The binary gets these from the console too, and needs time for its teardowns.
        for interrupt in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(interrupt, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(program, command)


if __name__ == "__main__":
    main()
