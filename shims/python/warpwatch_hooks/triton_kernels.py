"""Tells warpwatch the names and shapes of a Triton kernel's arguments, and lends their memory to the simulator."""

import ctypes
import functools
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from . import runtime
from .runtime import Item, driver
from .streams import Event, synchronize
from .tensors import ON_HOST, tensors_in

PREFIXES = {"i": "int", "u": "uint", "fp": "float", "bf": "bfloat"}


def numpy_name(type_name: str) -> str:
    """Return "float32" for "*fp32"."""
    bare = type_name.lstrip("*k")
    prefix = bare.rstrip("0123456789")
    if bare in ("i1", "u1"):
        return "bool"
    return PREFIXES[prefix] + bare[len(prefix) :] if prefix in PREFIXES else ""


def layout_of(argument: Any) -> tuple[Sequence[int], int, int]:
    """Return a tensor's extents, and the size of its storage, and where in that it starts."""
    if not hasattr(argument, "untyped_storage"):
        return (), 0, 0
    extents = argument.shape if argument.is_contiguous() else ()
    return extents, argument.untyped_storage().nbytes(), argument.storage_offset() * argument.element_size()


class Variant:
    """One compiled form of a function. They all have the same symbol, so the one that runs must be told of last."""

    latest: ClassVar[dict[str, object]] = {}

    def __init__(self, source: Any, symbol: str) -> None:
        self.symbol = symbol
        self.function = source.fn.fn
        self.types: dict[str, Any] = source.signature
        self.passed = [(i, name) for i, name in enumerate(self.types) if self.types[name] != "constexpr"]
        # A tuple or a descriptor takes several parameters, and those that follow it go by their positions.
        is_plain = [isinstance(self.types[name], str) and "<" not in self.types[name] for _, name in self.passed]
        self.passed = self.passed[: (*is_plain, False).index(False)]
        self.pointers = [i for i, name in self.passed if self.types[name].startswith("*")]
        names = list(self.types)
        self.constants = ", ".join(
            f"{names[place[0]]} = {value}"
            for place, value in sorted(source.constants.items())
            if len(place) == 1 and isinstance(value, int | float)
        )
        self.describe({})

    def describe(self, layouts: dict[int, tuple[Sequence[int], int, int]]) -> None:
        parameters: list[Item] = []
        for i, name in self.passed:
            parameters.append({"name": name, "type": numpy_name(self.types[name]), "is_array": i in self.pointers})
            parameters[-1].update(zip(("extents", "bytes", "offset"), layouts.get(i, ()), strict=False))
        code = self.function.__code__
        line = runtime.line_of_def(code)
        runtime.describe(
            self.symbol, [code], name=code.co_name, line=line, parameters=parameters, constants=self.constants
        )
        self.latest[self.symbol] = (self, layouts)

    def launches(self, arguments: Sequence[Any]) -> None:
        own = arguments[len(arguments) - len(self.types) :]
        layouts = {i: layout_of(own[i]) for i in self.pointers}
        if self.latest[self.symbol] != (self, layouts):
            self.describe(layouts)


def describe_launches(nvidia: Any) -> None:
    plain_init, plain_call = nvidia.CudaLauncher.__init__, nvidia.CudaLauncher.__call__

    @functools.wraps(plain_init)
    def init(self: Any, source: Any, metadata: Any) -> None:
        plain_init(self, source, metadata)
        self.variant = Variant(source, metadata.name) if hasattr(source, "fn") else None

    @functools.wraps(plain_call)
    def call(self: Any, *arguments: Any, **options: Any) -> Any:
        if self.variant is not None:
            self.variant.launches(arguments)
        return plain_call(self, *arguments, **options)

    nvidia.CudaLauncher.__init__, nvidia.CudaLauncher.__call__ = init, call


def lend_tensors(nvidia: Any) -> None:
    nvidia.libcuda_dirs = lambda: [str(Path(__file__).parents[2] / "driver")]  # in the spool, as this copy is
    plain = nvidia.CudaLauncher.__call__

    @functools.wraps(plain)
    def lending(self: object, *arguments: Any) -> None:
        # A descriptor or a wrapper has its tensor as `base`.
        tensors = tensors_in([getattr(argument, "base", argument) for argument in arguments])
        storages = [tensor.untyped_storage() for tensor in tensors if not getattr(tensor, ON_HOST, False)]
        sizes = {storage.data_ptr(): storage.nbytes() for storage in storages}
        for start, size in sizes.items():
            driver().cuMemHostRegister_v2(ctypes.c_void_p(start), ctypes.c_size_t(size), 0)
        try:
            plain(self, *arguments)
        finally:
            for start in sizes:
                driver().cuMemHostUnregister(ctypes.c_void_p(start))

    nvidia.CudaLauncher.__call__ = lending


def adapt_benchmark(testing: Any) -> None:
    def time_of(function: Callable[[], object]) -> float:
        start, end = Event(), Event()
        synchronize()
        start.record()
        function()
        end.record()
        end.synchronize()
        return start.elapsed_time(end)

    def once(function: Callable[[], object], *_counts: object, **options: Any) -> Any:
        """The model gives the same time in every run, and has none for what takes no longer than nothing does."""
        runtime.library().ww_explain_benchmarks()
        time = time_of(function)
        times = [time if time > 1.01 * time_of(lambda: None) else math.nan]
        return testing._summarize_statistics(times, options.get("quantiles"), options.get("return_mode", "mean"))

    testing.do_bench = testing.do_bench_cudagraph = once
