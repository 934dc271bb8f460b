"""Puts warpwatch between this interpreter and its GPU, or in place of one, before CUDA is first used."""

import _ctypes
import ctypes
import functools
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from . import _program
from ._errors import Error

FRAMEWORKS = ("numba", "triton", "torch", "cupy", "pycuda")
HOOKS = "warpwatch_hooks"
DRIVER = "libcuda.so.1"
NOTHING_RECORDED = ["--skip=1000000000000", "--values=off", "--probes=schedule"]


def open_spool(folder: Path, words: Sequence[str]) -> dict[str, str]:
    """Return the variables that `warpwatch run` would give a program."""
    _program.call("open-spool", folder, *words)
    variables = os.fsdecode((folder / "environment").read_bytes()).split("\0")
    return dict(variable.split("=", 1) for variable in variables)


def is_loaded() -> bool:
    try:
        _ctypes.dlclose(ctypes.CDLL(DRIVER, os.RTLD_NOLOAD)._handle)
    except OSError:
        return False
    return True


def numbas_driver() -> Any:
    return getattr(sys.modules.get("numba.cuda.cudadrv.driver"), "driver", None)


class Connection:
    """Between recordings, launches go to a spool that keeps none."""

    def __init__(self) -> None:
        if HOOKS in sys.modules:  # this is a script under `warpwatch run`
            self.resting = Path(os.environ["WARPWATCH_SPOOL"])
            self.runtime = sys.modules[HOOKS].runtime
            return
        # Importing Numba opens the driver, though it calls nothing there yet.
        numba = numbas_driver()
        if numba is not None and not numba.is_initialized:
            _ctypes.dlclose(vars(numba).pop("lib")._handle)
        try:
            if is_loaded():
                raise Error(
                    _program.tr(
                        "the GPU's driver was loaded before warpwatch was imported, as “import torch” does. "
                        "Restart Python, and import warpwatch first."
                    )
                )
            self.load()
        finally:
            if numba is not None and (numba.initialization_error or not numba.is_initialized):
                numba.__init__()

    def load(self) -> None:
        self.folder = _program.Folder()
        self.resting = self.folder.path
        variables = open_spool(self.resting, NOTHING_RECORDED)
        os.environ.update(_program.toolkit())
        for name in ("WARPWATCH_RUNTIME", "WARPWATCH_DRIVER", "WARPWATCH_DATA", "WARPWATCH_CACHE"):
            os.environ[name] = variables[name]
        if _program.is_in_notebook() or sys.stderr.isatty():
            os.environ["WARPWATCH_PROGRESS"] = "1"
        spec = importlib.util.spec_from_file_location(HOOKS, self.resting / "python" / HOOKS / "__init__.py")
        assert spec is not None and spec.loader is not None
        hooks = sys.modules[HOOKS] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(hooks)
        self.runtime = hooks.runtime
        self.join(self.resting)
        ctypes.CDLL(str(self.resting / "driver" / DRIVER))
        hooks.adapt_frameworks(torch_waits_for_triton=True)

    def join(self, spool: Path) -> str:
        """Return the first error of warpwatch's own since the last time, or nothing."""
        failure: bytes = self.runtime.library().ww_join(os.fsencode(spool))
        return failure.decode(errors="replace")


@functools.cache
def connection() -> Connection:
    return Connection()


def connect() -> None:
    """If that fails, `record` will try again, and say why."""
    try:
        connection()
    except Error:
        return


class Tripwire:
    """Connects when a framework is about to be imported."""

    has_tripped = False

    def find_spec(self, name: str, *_places: object) -> ModuleSpec | None:
        if self.has_tripped or name not in FRAMEWORKS:
            return None
        self.has_tripped = True
        connect()
        return importlib.util.find_spec(name)  # by the finders that there are now


def connect_when_needed() -> None:
    if any(name in sys.modules for name in FRAMEWORKS):
        connect()
    else:
        sys.meta_path.insert(0, Tripwire())
