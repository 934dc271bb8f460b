"""Python imports this as it starts, in every process that `warpwatch run` follows."""

import importlib.machinery
import importlib.util
import sys
from pathlib import Path

import warpwatch_hooks


def run_hidden_sitecustomize() -> None:
    others = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


warpwatch_hooks.adapt_frameworks()
warpwatch_hooks.adapt_interpreter()
run_hidden_sitecustomize()
