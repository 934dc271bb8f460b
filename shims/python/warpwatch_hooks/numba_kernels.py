"""Has Numba keep its kernels' lines and names, and tells warpwatch how each is called."""

import contextvars
import functools
from typing import Any

from . import numba_twin, runtime
from .runtime import Item

assigned = contextvars.ContextVar("assigned", default="")
"""The variable whose value is being lowered."""


def name_shared_arrays(cudaimpl: Any) -> None:
    """A shared array's symbol becomes that of a C++ function's static variable, with the Python variable's name."""
    from numba.cuda import lowering

    plain_symbol, plain_lower = cudaimpl._get_unique_smem_id, lowering.CUDALower.lower_inst

    def symbol(stem: str) -> str:
        unique: str = plain_symbol(stem)
        name = assigned.get()
        return f"_ZZ{len(unique)}{unique}vE{len(name)}{name}" if name.isidentifier() and name.isascii() else unique

    def lower_inst(self: Any, instruction: Any) -> None:
        target = getattr(instruction, "target", None) if type(instruction).__name__ == "Assign" else None
        token = assigned.set(target.name.partition(".")[0] if target is not None else "")
        try:
            plain_lower(self, instruction)
        finally:
            assigned.reset(token)
        if target is not None:
            numba_twin.follow_assignment(self, instruction)

    cudaimpl._get_unique_smem_id = symbol
    lowering.CUDALower.lower_inst = lower_inst


def agree_with_nvrtc(debuginfo: Any) -> None:
    """Code with lines could not be linked with C++, as float16 needs: the two mark one flag of LLVM's differently."""
    plain = debuginfo.DIBuilder._set_module_flags

    def set_module_flags(self: Any) -> None:
        plain(self)
        flags = self.module.get_named_metadata("llvm.module.flags")
        must_match = self.module.add_metadata(
            [self._const_int(1), "Debug Info Version", self._const_int(self.DEBUG_INFO_VERSION)]
        )
        others = [flag for flag in flags.operands if flag.operands[1:] != must_match.operands[1:]]
        flags.operands[:] = [*others, must_match]

    debuginfo.DIBuilder._set_module_flags = set_module_flags


def agree_with_numpy(_dispatcher: Any) -> None:
    """numba-cuda 0.30 compiles nothing without this name, which NumPy 2.5 has dropped."""
    import numpy

    vars(numpy).setdefault("row_stack", numpy.vstack)


def parameters_for(name: str, kind: Any) -> list[Item]:
    """As Numba passes an argument of that type."""
    from numba.cuda import types

    if isinstance(kind, types.Array):
        axes = [f"{part}{axis}" for part in ("shape", "stride") for axis in range(kind.ndim)]
        parts = ["meminfo", "parent", "size", "itemsize", *axes]
        hidden: list[Item] = [{"name": f"{name}.{part}", "type": "int64", "is_hidden": True} for part in parts]
        return [*hidden[:4], {"name": name, "type": str(kind.dtype), "is_array": True}, *hidden[4:]]
    if isinstance(kind, types.BaseTuple):
        return [item for i, member in enumerate(kind) for item in parameters_for(f"{name}[{i}]", member)]
    if isinstance(kind, types.Complex):
        return [{"name": f"{name}.{part}", "type": str(kind.underlying_float)} for part in ("real", "imag")]
    if isinstance(kind, types.CPointer | types.Record):
        return [{"name": name, "type": "", "is_array": True}]
    return [{"name": name, "type": str(kind)}]


def describe(kernel: Any, **more: object) -> None:
    code = kernel.py_func.__code__
    arguments = zip(code.co_varnames, kernel.argument_types, strict=False)
    runtime.describe(
        kernel.entry_name,
        kernel.twin.codes(),
        name=code.co_name,
        line=runtime.line_of_def(code),
        parameters=[item for name, kind in arguments for item in parameters_for(name, kind)],
        **more,
    )


def adapt_dispatcher(dispatcher: Any) -> None:
    plain_compile = dispatcher.compile_cuda
    plain_init, plain_launch = dispatcher._Kernel.__init__, dispatcher._Kernel.launch

    def compile_with_lines(*arguments: object, **options: Any) -> object:
        # Full debug information takes a module for each function, which the simulator cannot link.
        if runtime.is_simulated():
            options["nvvm_options"].pop("g", None)
        return plain_compile(*arguments, **{**options, "lineinfo": "g" not in options["nvvm_options"]})

    @functools.wraps(plain_init)
    def init(self: Any, function: Any, types: Any, **options: Any) -> None:
        plain_init(self, function, types, **options)
        self.twin = numba_twin.Twin(function, lambda copy: build(copy, types, options))
        describe(self)

    def build(function: Any, types: Any, options: dict[str, Any]) -> Any:
        kernel = dispatcher._Kernel.__new__(dispatcher._Kernel)
        plain_init(kernel, function, types, **{**options, **numba_twin.OPTIONS})
        return kernel

    @functools.wraps(plain_launch)
    def launch(self: Any, *arguments: object, **options: object) -> None:
        twin = getattr(self, "twin", None)  # an unpickled kernel has none
        if twin is not None and not twin.is_built and runtime.library().ww_wants_values():
            describe(self, **twin.build())
        plain_launch(self, *arguments, **options)

    dispatcher.compile_cuda = compile_with_lines
    dispatcher._Kernel.__init__, dispatcher._Kernel.launch = init, launch
    # What is in the cache has no lines.
    dispatcher.CUDADispatcher.enable_caching = lambda _self: None
