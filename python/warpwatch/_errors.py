from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._capture import Capture


class Error(Exception):
    """It could not be done. The text is what the command would have said."""

    __module__ = "warpwatch"


class InputError(Error, ValueError):
    """An option, a launch or a source is wrong."""

    __module__ = "warpwatch"


class KernelError(Error):
    """A kernel was stopped. `capture` has the finding, and all that was recorded before."""

    __module__ = "warpwatch"

    def __init__(self, message: str, capture: "Capture") -> None:
        super().__init__(message)
        self.capture = capture
