"""Has Numba, CuPy and PyCUDA compile with line information, which is what leaves PTX in a kernel for warpwatch.

Python imports this as it starts, in every process that `warpwatch run` follows. Line information changes no code.
"""

import functools
import hashlib
import importlib.abc
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any


def with_own_file(source: str) -> str:
    """Return CUDA source that names a file with its text. The name is the same in every run, as caches need."""
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    path = Path(os.environ["WARPWATCH_CACHE"], "sources", digest, "kernel.cu")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source, encoding="utf-8")
    quoted = str(path).replace("\\", "\\\\").replace('"', '\\"')
    return f'#line 1 "{quoted}"\n{source}'


def adapt_numba(dispatcher: ModuleType) -> None:
    plain = dispatcher._Kernel.__init__

    @functools.wraps(plain)
    def with_lines(self: object, *arguments: object, **options: object) -> None:
        plain(self, *arguments, **{**options, "lineinfo": not options.get("debug")})

    dispatcher._Kernel.__init__ = with_lines


def adapt_cupy(compiler: Any) -> None:
    plain = compiler._compile_module_with_cache

    @functools.wraps(plain)
    def with_lines(source: str, options: Sequence[str] = (), **others: object) -> object:
        if "__global__ void cupy_" in source or others.get("to_ltoir"):  # its own operations stay as they are
            return plain(source, options, **others)
        return plain(with_own_file(source), (*options, "-lineinfo"), **others)

    compiler._compile_module_with_cache = with_lines


def adapt_pycuda(compiler: Any) -> None:
    plain = compiler.compile_plain

    @functools.wraps(plain)
    def with_lines(source: str, options: Sequence[str], *arguments: object, **others: object) -> object:
        return plain(with_own_file(source), [*options, "-lineinfo"], *arguments, **others)

    compiler.compile_plain = with_lines


ADAPTERS: dict[str, Callable[[ModuleType], None]] = {
    "numba.cuda.dispatcher": adapt_numba,
    "cupy.cuda.compiler": adapt_cupy,
    "pycuda.compiler": adapt_pycuda,
}
if "WARPWATCH_DRIVER" not in os.environ:
    import warpwatch_simulated

    ADAPTERS.update(warpwatch_simulated.ADAPTERS)


class AdaptingLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        try:
            ADAPTERS[self.name](module)
        except AttributeError:
            print(
                f"warpwatch: warning: this version of {self.name} is not one that warpwatch can follow",
                file=sys.stderr,
            )


class Finder(importlib.abc.MetaPathFinder):
    def __init__(self) -> None:
        self.sought: set[str] = set()  # numba-cuda's own finder asks all the others again

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in ADAPTERS or name in self.sought:
            return None
        self.sought.add(name)
        try:
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in sys.meta_path)), None)
        finally:
            self.sought.remove(name)
        if spec is not None and spec.origin is not None and spec.origin.endswith(".py"):
            spec.loader = AdaptingLoader(name, spec.origin)
        return spec


def run_hidden_sitecustomize() -> None:
    others = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.meta_path.insert(0, Finder())
run_hidden_sitecustomize()
