import csv
import functools
import io
import json
import os
import shutil
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _program
from ._errors import Error, InputError, KernelError
from ._figure import Bundle, Figure, bundle_for

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Record(dict[str, Any]):
    """An object of `report --json`, whose keys are its attributes too. A list of them makes a pandas DataFrame."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no '{name}' among {', '.join(self)}")
        return self[name]

    def __dir__(self) -> Iterable[str]:
        return [*self, *super().__dir__()]


class Launch(Record):
    """docs/commands.md lists every key. What was not recorded is None."""

    kernel: str
    origin: str
    grid: list[int]
    block: list[int]
    blocks: int
    threads: int
    warps: int
    idle_lanes: int
    occupancy: float
    duration_ns: float | None
    lane_use: float | None
    limiter: str | None


class Finding(Record):
    kind: str
    severity: str
    message: str
    advice: str
    launch: int | None
    file: str | None
    line: int | None
    view: str


def parse(text: str) -> Record:
    report: Record = json.loads(text, object_hook=Record)
    for key, kind in (("launches", Launch), ("findings", Finding)):
        if key in report:
            report[key] = [kind(item) for item in report[key]]
    return report


def column_of(cells: Iterable[str]) -> list[Any]:
    texts = list(cells)
    for kind in (int, float):
        try:
            return [kind(text) if text else None for text in texts]
        except ValueError:
            continue
    return texts


class Capture:
    """What a run recorded."""

    def __init__(self) -> None:
        self._folder = _program.Folder()
        self._file = self._folder.path / "capture.wwcap"
        self._usual: list[str] = []  # figure options
        self._shapes: dict[str, tuple[int, int]] = {}
        self._with_block: Callable[[str], Capture] | None = None
        self.arrays: dict[str, NDArray[Any]] = {}
        """The arrays that `run` was given or told to save, as the kernel left them."""
        self.output = ""
        """What the kernel or the program printed under `run`."""

    @property
    def _path(self) -> str:
        if not self._file.exists():
            raise Error(_program.tr("the capture is not there until its “with” block has ended"))
        return str(self._file)

    @functools.cached_property
    def report(self) -> Record:
        """All of `report --json`."""
        return parse(_program.call("report", self._path, "--json"))

    @property
    def launches(self) -> list[Launch]:
        return list(self.report["launches"])

    @property
    def findings(self) -> list[Finding]:
        """The gravest first."""
        return list(self.report["findings"])

    def figure(self, view: str | None = None, **options: object) -> Figure:
        """Draw it. The options are those of `render`, as in figure("step", show_step=4)."""
        words = _program.words_for({"view": view, "shape": self._shapes, **options})
        return Figure(["render", self._path, *(words if view or options else [*words, *self._usual])], self)

    def table(self, name: str = "threads", launch: int | str | None = None) -> dict[str, list[Any]]:
        """Return one of `export`'s tables by its columns, as pandas.DataFrame takes it."""
        if name == "all":
            raise InputError(_program.tr("one table can be taken at a time"))
        chosen = _program.words_for({"format": "csv", "table": name, "launch": launch, "output": "-"})
        text = _program.call("export", self._path, *chosen).removeprefix("\ufeff")
        heads, *rows = csv.reader(io.StringIO(text))
        return {head: column_of(row[i] for row in rows) for i, head in enumerate(heads)}

    def history(self, thread: int | str = 0, block: int | str | None = None, launch: int | None = None) -> Record:
        """Return the lines that one thread ran, with their values."""
        chosen = _program.words_for({"show_thread": thread, "show_block": block, "launch": launch})
        history: Record = parse(_program.call("report", self._path, "--json", *chosen))["history"]
        return history

    def save(self, file: str | os.PathLike[str]) -> None:
        if not os.fspath(file).endswith(".wwcap"):
            raise InputError(
                _program.tr("a capture's name ends in .wwcap, and {file} does not", file=os.fspath(file))
            )
        shutil.copyfile(self._path, file)

    def explore(self) -> Any:
        """Return ipywidgets controls for the view, the block size, the thread and the step."""
        from ._explore import Explorer

        return Explorer(self).box

    def _stopped(self) -> KernelError | None:
        for launch in self.report["unrecorded"]:
            if launch.cause in ("bad-address", "fault"):
                return KernelError(
                    _program.tr("{kernel} was stopped: {reason}", kernel=launch.kernel, reason=launch.reason), self
                )
        return None

    def _repr_mimebundle_(self, **_wanted: object) -> Bundle:
        if not self._file.exists() or not (self.launches or self.findings):
            return {"text/plain": repr(self)}, {}
        return bundle_for(self.figure().image, repr(self))

    def __str__(self) -> str:
        return _program.call("report", self._path)

    def __repr__(self) -> str:
        if not self._file.exists():
            return "<warpwatch.Capture, being recorded>"
        names = dict.fromkeys(f"{launch.kernel} ({launch.origin})" for launch in self.launches)
        return f"<warpwatch.Capture of {', '.join(names) or 'no launch'}>"
