"""The command line's `run`, `compare` and `sweep`."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _program
from ._capture import Capture, Record, parse
from ._errors import InputError, KernelError
from ._figure import Bundle, Figure

Target = str | os.PathLike[str]
"""A gallery name, a file, or CUDA source itself."""

ADDING = ("D", "I", "L", "l", "arg", "argv", "nvcc", "save", "source")
"""A list for one of these is not a value for each run."""


def open(file: Target) -> Capture:
    """Open a .wwcap file, or one that comes with warpwatch by its name. Nothing is run."""
    capture = Capture()
    shutil.copyfile(_program.call("locate", file_word(file)).removesuffix("\n"), capture._file)
    return capture


def file_word(file: Target) -> str:
    name = os.fspath(file)
    return os.path.join(".", name) if name.startswith("-") else name


def target_words(target: Target, folder: Path) -> list[str]:
    if not isinstance(target, str) or not ("\n" in target or "__global__" in target):
        python = ["--python", sys.executable] if os.fspath(target).endswith(".py") else []
        return [file_word(target), *python]
    file = folder / "cell.cu"
    file.write_text(target, encoding="utf-8")
    return [str(file), "-I", os.getcwd()]


def is_array(value: object) -> bool:
    return hasattr(value, "__array__") and bool(getattr(value, "shape", ()))


def array_words(option: str, given: Mapping[str, Any], folder: Path) -> list[str]:
    """An array goes by way of a file."""
    import numpy

    specs = dict(given)
    for i, name in enumerate(given):
        if is_array(given[name]):
            specs[name] = folder / f"{option}{i}.npy"
            numpy.save(specs[name], numpy.ascontiguousarray(given[name]), allow_pickle=False)
    return _program.words_for({option: specs})


def carry_out(target: Target, words: Sequence[str], capture: Capture) -> None:
    """`words` may end with the program's own arguments."""
    named = target_words(target, capture._folder.path)
    if any(word.startswith("--python") for word in words):
        named = named[:1]
    command = ["run", *named, "--no-summary", "--output", capture._file, *words]
    capture.output, error = _program.attempt(command, echo=sys.stdout)
    if error is not None:
        raise KernelError(str(error), capture) if capture._file.exists() and capture._stopped() else error


def run(
    target: Target,
    args: Mapping[str, Any] | None = None,
    *,
    save: Sequence[str] = (),
    expect: Mapping[str, Any] | None = None,
    argv: Sequence[str] = (),
    **options: object,
) -> Capture:
    """Record a kernel or a program, with the command's options: run("fma", block=33, device="toy").

    `args` has a lone kernel's arguments by name: NumPy arrays, numbers, or what --arg takes. They are left as they
    are. The capture's `arrays` has their results, and those of the buffers in `save`. `argv` is a program's own.
    """
    import numpy

    capture = Capture()
    folder = capture._folder.path
    shapes = {name: tuple(value.shape) for name, value in (args or {}).items() if is_array(value)}
    names = dict.fromkeys([*shapes, *([save] if isinstance(save, str) else save)])
    results = {name: folder / f"result{i}.npy" for i, name in enumerate(names)}
    words = [
        *array_words("arg", args or {}, folder),
        *array_words("expect", expect or {}, folder),
        *_program.words_for({**options, "save": results}),
    ]
    carry_out(target, [*words, *(["--", *argv] if argv else [])], capture)
    capture.arrays = {name: numpy.load(file).reshape(shapes.get(name, -1)) for name, file in results.items()}
    capture._shapes = {name: (shape[0], shape[1]) for name, shape in shapes.items() if len(shape) == 2}
    if capture.report["exit_status"] is None and "launch" not in options:
        capture._with_block = lambda block: run(target, args, **{**options, "block": block})  # type: ignore[arg-type]
    return capture


class Drawn:
    """A command's JSON, whose keys are attributes, and its figure."""

    def __init__(self, words: Sequence[object], report: Record, owner: object) -> None:
        self._words = words
        self._owner = owner
        self.report = report

    def figure(self, view: str | None = None, **options: object) -> Figure:
        return Figure([*self._words, *_program.words_for({"view": view, **options})], self._owner)

    def _repr_mimebundle_(self, **_wanted: object) -> Bundle:
        data, metadata = self.figure()._repr_mimebundle_()
        return {**data, "text/plain": repr(self)}, metadata


class Comparison(Drawn):
    def __init__(self, captures: list[Capture], launches: list[str]) -> None:
        words = ["compare", *(capture._path for capture in captures), *launches]
        super().__init__(words, parse(_program.call(*words, "--json")), captures)
        self.captures = captures
        self.verdict: str = self.report.comparison.verdict
        self.reason: str = self.report.comparison.reason
        self.ratio: float | None = self.report.comparison.ratio

    def table(self) -> dict[str, list[str]]:
        """Return a column for each run, after one of names."""
        rows, labels = self.report.comparison.rows, self.report.comparison.labels
        runs = {label: [row["values"][i] for row in rows] for i, label in enumerate(labels)}
        return {"name": [row.name for row in rows], **runs}

    def __repr__(self) -> str:
        return f"{self.verdict}. {self.reason}"


def compare(*targets: Target | Capture, show_launch: object = None, **options: Any) -> Comparison:
    """Set two to four runs side by side: compare(first, second), or compare("fma", block=[32, 33])."""
    varied = {name: values for name, values in options.items() if isinstance(values, list) and name not in ADDING}
    counts = {len(values) for values in (targets, *varied.values())} - {1}
    if len(counts) > 1 or 0 in counts:
        raise InputError(_program.tr("give one target or one for each run, and each list a value for each run"))
    captures = []
    for i in range(max(counts, default=1)):
        target = targets[i % len(targets)]
        is_recorded = isinstance(target, Capture) or os.fspath(target).endswith(".wwcap")
        if is_recorded and options:
            raise InputError(
                _program.tr(
                    "{option} changes a recording, but a capture is already made", option=next(iter(options))
                )
            )
        own = {**options, **{name: values[i % len(values)] for name, values in varied.items()}}
        captures.append(target if isinstance(target, Capture) else (open if is_recorded else run)(target, **own))
    return Comparison(captures, _program.words_for({"show_launch": show_launch}))


class Sweep(Drawn):
    @property
    def points(self) -> list[Record]:
        """One for each launch, as pandas.DataFrame takes them."""
        return list(self.report["points"])

    @property
    def best(self) -> Record:
        return self.points[int(self.report["best"])]

    def __repr__(self) -> str:
        return f"{self.report.verdict}. {self.report.reason}"


def sweep(target: Target, args: Mapping[str, Any] | None = None, **options: object) -> Sweep:
    """Time a launch over a range or a list: sweep("fma", block=range(24, 73)). A saved .json is only opened."""
    folder = _program.Folder()
    series = {
        name: ",".join(map(_program.text_of, values))
        for name, values in options.items()
        if isinstance(values, list | range) and name not in ADDING
    }
    file = folder.path / "sweep.json"
    words = [*array_words("arg", args or {}, folder.path), *_program.words_for({**options, **series})]
    report = parse(_program.call("sweep", *target_words(target, folder.path), *words, "--json", "--output", file))
    return Sweep(["sweep", file], report, folder)
