"""os._exit runs no exit handlers, and is how multiprocessing ends a forked worker."""

import ctypes
import os
from typing import NoReturn

_plain_exit = os._exit


def read_and_exit(status: int) -> NoReturn:
    try:
        # PyDLL keeps the interpreter's lock, so the script's other threads get no further.
        ctypes.PyDLL(os.environ["WARPWATCH_RUNTIME"], os.RTLD_NOLOAD).ww_await_readers()
    finally:  # also in a process that never used the GPU, and so has not loaded the library
        _plain_exit(status)


def read_before_exit() -> None:
    os._exit = read_and_exit
