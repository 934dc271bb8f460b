"""The `warpwatch` command."""

import os
import signal
import sys

from . import _program


def main() -> None:
    # Python ignores these, and what it starts would too.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(_program.path(), ["warpwatch", *sys.argv[1:]], _program.environment())


if __name__ == "__main__":
    main()
