"""warpwatch's own library, and the driver that stands before it."""

import ctypes
import functools
import json
import linecache
import os
from collections.abc import Iterable
from types import CodeType
from typing import Any

Item = dict[str, Any]
"""A Description::Item of src/kernel/description.hpp."""


def is_simulated() -> bool:
    return not os.environ.get("WARPWATCH_DRIVER")


@functools.cache
def driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(os.environ["WARPWATCH_RUNTIME"])
    loaded.ww_wants_values.restype = ctypes.c_bool
    loaded.ww_join.restype = ctypes.c_char_p
    return loaded


def describe(symbol: str, codes: Iterable[CodeType], **description: object) -> None:
    """A notebook's cell is no file, so the text of any of `codes` that is in one goes too."""
    names = {code.co_filename for code in codes}
    sources = {name: "".join(linecache.getlines(name)) for name in names if not os.path.isfile(name)}
    told = {"symbol": symbol, "sources": {name: text for name, text in sources.items() if text}, **description}
    library().ww_describe(json.dumps(told).encode())


def line_of_def(code: CodeType) -> int:
    """Its first line may be a decorator's."""
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    return code.co_firstlineno + next((i for i, line in enumerate(lines) if line.lstrip().startswith("def ")), 0)
