"""PyTorch's streams and events, on the simulator's modelled clock. PyTorch's own operations take no time on it."""

import contextvars
import ctypes
from typing import Any

from .runtime import driver

NON_BLOCKING = 1


def require_no_fault(status: int) -> None:
    if status != 0:
        raise RuntimeError("CUDA error: a kernel was stopped")


def synchronize(_device: object = None) -> None:
    require_no_fault(driver().cuCtxSynchronize())


class Event:
    def __init__(self, *_flags: object, **_options: object) -> None:
        self.handle = ctypes.c_void_p()
        driver().cuEventCreate(ctypes.byref(self.handle), 0)

    def record(self, stream: "Stream | None" = None) -> None:
        driver().cuEventRecord(self.handle, (stream or current.get()).handle)

    def wait(self, stream: "Stream | None" = None) -> None:
        driver().cuStreamWaitEvent((stream or current.get()).handle, self.handle, 0)

    def synchronize(self) -> None:
        require_no_fault(driver().cuEventSynchronize(self.handle))

    def elapsed_time(self, end: "Event") -> float:
        milliseconds = ctypes.c_float()
        driver().cuEventElapsedTime(ctypes.byref(milliseconds), self.handle, end.handle)
        return milliseconds.value


class Stream:
    def __init__(self, *_place: object, is_default: bool = False, **_options: object) -> None:
        self.handle = ctypes.c_void_p()
        self.outer: list[Stream] = []
        if not is_default:
            driver().cuStreamCreate(ctypes.byref(self.handle), NON_BLOCKING)
        self.cuda_stream = self.handle.value or 0

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        event.wait(self)

    def wait_stream(self, other: "Stream") -> None:
        other.record_event().wait(self)

    def synchronize(self) -> None:
        require_no_fault(driver().cuStreamSynchronize(self.handle))

    def __enter__(self) -> "Stream":
        self.outer.append(current.get())
        current.set(self)
        return self

    def __exit__(self, *_error: Any) -> None:
        current.set(self.outer.pop())


DEFAULT = Stream(is_default=True)
current = contextvars.ContextVar("current", default=DEFAULT)
