"""Runs a function before or after a module is imported."""

import importlib.abc
import importlib.machinery
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

BEFORE: dict[str, Callable[[], None]] = {}
AFTER: dict[str, list[Callable[[Any], None]]] = {}


def adapt(module: ModuleType, adapter: Callable[[Any], None]) -> None:
    try:
        adapter(module)
    except AttributeError:
        print(
            f"warpwatch: warning: this version of {module.__name__} is not one that warpwatch can follow",
            file=sys.stderr,
        )


class AdaptingLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for adapter in list(AFTER[self.name]):
            adapt(module, adapter)


class Finder(importlib.abc.MetaPathFinder):
    def __init__(self) -> None:
        self.sought: set[str] = set()  # numba-cuda's own finder asks all the others again

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name in BEFORE:
            BEFORE.pop(name)()
        if name not in AFTER or name in self.sought:
            return None
        self.sought.add(name)
        try:
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in sys.meta_path)), None)
        finally:
            self.sought.remove(name)
        if spec is not None and spec.origin is not None and spec.origin.endswith(".py"):
            spec.loader = AdaptingLoader(name, spec.origin)
        return spec


def after(name: str, adapter: Callable[[Any], None]) -> None:
    """At once, if it has been imported already."""
    if name in sys.modules:
        adapt(sys.modules[name], adapter)
    else:
        AFTER.setdefault(name, []).append(adapter)


sys.meta_path.insert(0, Finder())
