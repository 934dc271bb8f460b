"""Has CuPy and PyCUDA compile with line information, which leaves PTX in a kernel and changes no code."""

import functools
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def with_own_file(source: str) -> str:
    """Return CUDA source that names a file with its text. The name is the same in every run, as caches need."""
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    path = Path(os.environ["WARPWATCH_CACHE"], "sources", digest, "kernel.cu")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source, encoding="utf-8")
    quoted = str(path).replace("\\", "\\\\").replace('"', '\\"')
    return f'#line 1 "{quoted}"\n{source}'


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


def refuse_cupy() -> None:
    raise ImportError("CuPy's arrays need a real GPU, since they run on parts of NVIDIA's driver that are private")
