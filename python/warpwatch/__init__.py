"""See how CUDA threads run. docs/python.md is the manual.

Import it before CUDA is first used, since it has to stand between Numba or Triton and the driver.
"""

from . import _driver
from ._capture import Capture, Finding, Launch
from ._commands import Comparison, Sweep, compare, open, run, sweep
from ._errors import Error, InputError, KernelError
from ._figure import Figure
from ._magic import load_ipython_extension
from ._program import set_language
from ._recording import record

__all__ = [
    "Capture",
    "Comparison",
    "Error",
    "Figure",
    "Finding",
    "InputError",
    "KernelError",
    "Launch",
    "Sweep",
    "compare",
    "load_ipython_extension",
    "open",
    "record",
    "run",
    "set_language",
    "sweep",
]

_driver.connect_when_needed()
