"""Lets a script use PyTorch's tensors with the simulator.

A tensor that a script puts on "cuda" stays in the host's memory, where PyTorch's own operations work on it. The
simulator is lent that memory for each launch.
"""

import ctypes
from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import Any

from . import streams
from .runtime import driver

ON_HOST = "_warpwatch_on_host"


def attribute(number: int) -> int:
    value = ctypes.c_int()
    driver().cuDeviceGetAttribute(ctypes.byref(value), number, 0)
    return value.value


def properties(_device: object = None) -> SimpleNamespace:
    name = ctypes.create_string_buffer(256)
    driver().cuDeviceGetName(name, len(name), 0)
    memory = ctypes.c_size_t()
    driver().cuDeviceTotalMem_v2(ctypes.byref(memory), 0)
    return SimpleNamespace(
        name=name.value.decode(),
        total_memory=memory.value,
        major=attribute(75),
        minor=attribute(76),
        multi_processor_count=attribute(16),
        max_threads_per_multi_processor=attribute(39),
        warp_size=attribute(10),
    )


def tensors_in(values: Iterable[Any]) -> list[Any]:
    nested = [tensors_in(value) if isinstance(value, list | tuple) else [value] for value in values]
    return [value for group in nested for value in group if hasattr(value, "untyped_storage")]


def adapt_torch(torch: Any) -> None:
    def place_named(value: object) -> str | None:
        return str(torch.device(value).type) if isinstance(value, str | torch.device) else None

    def call(function: Any, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
        """Remember which tensors the script takes to be the host's. Any other says that it is on the GPU."""
        inputs = tensors_in([*arguments, *options.values()])
        was_on_host = all(getattr(tensor, ON_HOST, False) for tensor in inputs)
        getter = getattr(getattr(function, "__self__", None), "__name__", None)
        if getter in ("device", "is_cuda", "is_cpu") and not was_on_host:
            return {"device": torch.device("cuda", 0), "is_cuda": True, "is_cpu": False}[getter]
        place = "cuda" if isinstance(options.get("device"), int) else place_named(options.get("device"))
        if function in (torch.Tensor.cuda, torch.Tensor.cpu):
            place, function, arguments, options = function.__name__, torch.Tensor.to, [arguments[0], "cpu"], {}
        elif function is torch.Tensor.to and len(arguments) > 1 and place_named(arguments[1]) in ("cuda", "cpu"):
            place, arguments = place_named(arguments[1]), [arguments[0], "cpu", *arguments[2:]]
        elif place == "cuda":
            options = {**options, "device": "cpu"}
        is_on_host = was_on_host if place is None else place != "cuda"
        result = function(*arguments, **options)
        if function is torch.Tensor.to and result is arguments[0] and is_on_host != was_on_host:
            result = result.clone()
        for tensor in tensors_in([result]):
            if not any(tensor is given for given in inputs):
                setattr(tensor, ON_HOST, is_on_host)
        return result

    def handle(_self: object, function: Any, _types: object, arguments: Any = (), options: Any = None) -> Any:
        return call(function, arguments, options or {})

    stand_ins = {
        "is_available": lambda: True,
        "device_count": lambda: 1,
        "current_device": lambda: 0,
        "set_device": lambda _device: None,
        "get_device_properties": properties,
        "get_device_name": lambda _device=None: properties().name,
        "get_device_capability": lambda _device=None: (attribute(75), attribute(76)),
        "current_stream": lambda _device=None: streams.current.get(),
        "default_stream": lambda _device=None: streams.DEFAULT,
        "set_stream": streams.current.set,
        "stream": lambda stream: stream or streams.current.get(),
        "synchronize": streams.synchronize,
        "Event": streams.Event,
        "Stream": streams.Stream,
        "_lazy_init": lambda: None,
    }
    for name, stand_in in stand_ins.items():
        setattr(torch.cuda, name, stand_in)
    torch._C._cuda_getCurrentRawStream = lambda _device: streams.current.get().cuda_stream
    type("OnSimulatedGpu", (torch.overrides.TorchFunctionMode,), {"__torch_function__": handle})().__enter__()
