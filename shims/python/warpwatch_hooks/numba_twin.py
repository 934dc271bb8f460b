"""A Numba kernel's second build, from which values are taken.

It is not optimized, and each assignment to a variable passes through a register that is that variable's alone.
Numba's own debug build would not do: it raises where the kernel does not, and its DWARF mixes assignments with reads.
"""

import re
import types
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from .runtime import Item

OPTIONS = {"opt": False, "lto": False}
HOLDER = "%ww"

twins: "weakref.WeakKeyDictionary[types.FunctionType, weakref.ref[Twin]]" = weakref.WeakKeyDictionary()
"""By the copy of a function."""


def names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)


class Twin:
    def __init__(self, kernel: types.FunctionType, compile_kernel: Callable[[types.FunctionType], Any]) -> None:
        """Numba freezes globals as it compiles, so they are copied now, though the build may come later."""
        self.compile_kernel = compile_kernel
        self.is_built = False
        self.copies: dict[types.FunctionType, types.FunctionType] = {}
        self.dispatchers: dict[object, object] = {}
        self.declared: list[tuple[Any, list[Any]]] = []
        self.functions: dict[str, str] = {}
        self.variables: list[Item] = []
        self.widths: list[str] = []
        self.numbers: dict[tuple[str, str], int] = {}
        self.shared: dict[str, Item] = {}
        self.kernel = self.copy_of(kernel)

    def codes(self) -> list[types.CodeType]:
        return [function.__code__ for function in self.copies]

    def copy_of(self, function: types.FunctionType) -> types.FunctionType:
        """The device functions that it calls are copies too."""
        if function in self.copies:
            return self.copies[function]
        cells = [types.CellType() for _ in function.__closure__ or ()]
        scope = {name: function.__globals__.get(name) for name in ("__name__", "__builtins__")}
        copy = types.FunctionType(function.__code__, scope, function.__name__, function.__defaults__, tuple(cells))
        self.copies[function] = copy
        twins[copy] = weakref.ref(self)
        for name in set(names_in(function.__code__)) & function.__globals__.keys():
            scope[name] = self.stand_in_for(function.__globals__[name])
        for cell, own in zip(cells, function.__closure__ or (), strict=True):
            if own != types.CellType():
                cell.cell_contents = self.stand_in_for(own.cell_contents)
        return copy

    def stand_in_for(self, value: Any) -> Any:
        if type(value).__name__ != "CUDADispatcher":
            return value
        if value not in self.dispatchers:
            copy = self.copy_of(value.py_func)
            self.dispatchers.setdefault(value, type(value)(copy, targetoptions={**value.targetoptions, **OPTIONS}))
            # Arguments are converted to the types that it was declared with.
            if not value._can_compile:
                self.declared.append((self.dispatchers[value], list(value.overloads.values())))
        return self.dispatchers[value]

    def build(self) -> dict[str, object]:
        """Return what it adds to the kernel's description."""
        self.is_built = True
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                for dispatcher, overloads in self.declared:
                    for overload in overloads:
                        dispatcher.compile_device(overload.signature.args, overload.signature.return_type)
                    dispatcher.disable_compile()
                kernel = self.compile_kernel(self.kernel)
            ptx = kernel._codelibrary.get_asm_str()
        except Exception as error:  # the script's own kernel has compiled, and must still run
            return {"why_no_twin": str(error).strip().partition("\n")[0]}
        if kernel._codelibrary._linking_files:
            return {"why_no_twin": "it is linked with code that is not Python"}
        return {
            "twin": {
                "ptx": re.sub(r"^\{\n.*?^\}", self.with_holders, ptx, flags=re.DOTALL | re.MULTILINE),
                "kernel": kernel.entry_name,
                "functions": self.functions,
                "variables": self.variables,
                "shared": self.shared,
            }
        }

    def with_holders(self, body: re.Match[str]) -> str:
        used = sorted({int(number) for number in re.findall(rf"{HOLDER}(\d+)", body[0])})
        return "{\n" + "".join(f"\t.reg .{self.widths[i]} {HOLDER}{i};\n" for i in used) + body[0][2:]

    def hold(self, lower: Any, item: Item, value: Any) -> Any:
        """Emit the pass of an LLVM value through the variable's register, and return what comes out."""
        from llvmlite import ir

        own = value.type
        is_narrow = isinstance(own, ir.IntType) and own.width < 16
        if is_narrow:
            value = lower.builder.zext(value, ir.IntType(16))
        width, constraint = {
            "i16": ("b16", "h"),
            "i32": ("b32", "r"),
            "float": ("f32", "f"),
            "double": ("f64", "d"),
        }.get(str(value.type), ("b64", "l"))
        number = self.numbers.setdefault((lower.fndesc.mangled_name, item["name"]), len(self.variables))
        if number == len(self.variables):
            self.variables.append(item)
            self.widths.append(width)
        text = f"mov.{width} {HOLDER}{number}, $1;\n\tmov.{width} $0, {HOLDER}{number};"
        passing = ir.InlineAsm(ir.FunctionType(value.type, [value.type]), text, f"={constraint},{constraint}", True)
        result = lower.builder.call(passing, [value])
        return lower.builder.trunc(result, own) if is_narrow else result


def note_shared_array(twin: Twin, lower: Any, name: str, kind: Any, call: Any) -> None:
    """If `call` has just made one."""
    for symbol in lower.module.globals:
        if symbol.endswith(f"vE{len(name)}{name}") and symbol not in twin.shared:
            shape = lower.fndesc.calltypes[call].args[0]
            sides = [side.literal_value for side in (shape if hasattr(shape, "types") else [shape])]
            twin.shared[symbol] = {"name": name, "type": str(kind.dtype), "extents": sides}


def follow_assignment(lower: Any, instruction: Any) -> None:
    """Called once it has been lowered, for any function."""
    from numba.cuda import types as numba_types

    function = lower.func_ir.func_id.func
    twin = twins[function]() if function in twins else None
    if twin is None:
        return
    twin.functions[lower.fndesc.mangled_name] = function.__name__
    version = instruction.target.name
    name = version.partition(".")[0]
    # Numba renames a variable at each assignment, and copies one version to another where paths meet.
    is_copy = type(instruction.value).__name__ == "Var" and instruction.value.name.partition(".")[0] == name
    if is_copy or name not in (*function.__code__.co_varnames, *function.__code__.co_cellvars):
        return
    is_parameter = type(instruction.value).__name__ == "Arg"
    item: Item = {"name": name, "line": max(instruction.loc.line or 0, 0), "is_parameter": is_parameter}
    context, builder, kind = lower.context, lower.builder, lower.typeof(version)
    versions = [numba_types.unliteral(k) for v, k in lower.fndesc.typemap.items() if v.partition(".")[0] == name]
    if isinstance(kind, numba_types.Array):
        note_shared_array(twin, lower, name, kind, instruction.value)
        if is_parameter and function is not twin.kernel:
            data = context.make_array(kind)(context, builder, lower.loadvar(version)).data
            twin.hold(lower, {**item, "type": str(kind.dtype), "is_array": True}, data)
        return
    numbers = numba_types.Integer | numba_types.Float | numba_types.Boolean
    if not isinstance(kind, numbers):
        return
    common = context.typing_context.unify_types(*(k for k in versions if isinstance(k, numbers))) or kind
    value = context.cast(builder, lower.loadvar(version), kind, common)
    held = twin.hold(lower, {**item, "type": str(common)}, value)
    if kind == common:
        lower.storevar(held, version)
