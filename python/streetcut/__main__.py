"""Runs the binary that the package holds."""

import os
import sys

BINARY = os.path.join(os.path.dirname(__file__), "bin", "streetcut.exe" if sys.platform == "win32" else "streetcut")


def main() -> None:
    if sys.platform == "win32":  # where exec would hand the console back at once
        import signal
        import subprocess

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call([BINARY, *sys.argv[1:]]))
    os.execv(BINARY, [BINARY, *sys.argv[1:]])


if __name__ == "__main__":
    main()
