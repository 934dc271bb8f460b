"""Runs the warpwatch program, which does all the work."""

import codecs
import functools
import importlib.metadata
import os
import selectors
import shutil
import signal
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TextIO

from ._errors import Error, InputError

BAD_INPUT = 2
FOUND = 3

language: list[str] = []  # the option, once one is chosen


@functools.cache
def path() -> str:
    """The wheel has its own. A checkout's package takes the one on PATH."""
    found = shutil.which(Path(__file__).parent / "_native/bin/warpwatch") or shutil.which("warpwatch")
    if found is None:
        raise Error("this package has no program in it, and there is no warpwatch on PATH")
    return str(found)


def toolkit() -> dict[str, str]:
    """The variable that names NVIDIA's wheels, if they are installed."""
    try:
        root = Path(str(importlib.metadata.distribution("nvidia-cuda-nvcc").locate_file("nvidia/cu13")))
    except importlib.metadata.PackageNotFoundError:
        return {}
    return {"WARPWATCH_TOOLKIT": str(root)}


def environment() -> dict[str, str]:
    return {**toolkit(), **os.environ}


def is_in_notebook() -> bool:
    return "ipykernel" in sys.modules


class Folder:
    """A temporary folder, which lasts as long as this object does."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="warpwatch-"))
        weakref.finalize(self, self._remove, self.path, os.getpid())

    @staticmethod
    def _remove(folder: Path, owner: int) -> None:
        if os.getpid() == owner:  # and not a child that was forked
            shutil.rmtree(folder, ignore_errors=True)


def words_for(options: Mapping[str, object]) -> list[str]:
    """Return `--show-block 2x1` for show_block=(2, 1). A list gives its option once for each item."""
    words = []
    for name, given in options.items():
        is_short = name in ("D", "I", "L", "l")
        option = ("-" if is_short else "--") + name.replace("_", "-")
        if isinstance(given, Mapping):
            given = [f"{key}={text_of(value)}" for key, value in given.items()]
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                words.append(option)
            elif value is not None and value is not False:
                words += [option, text_of(value)] if is_short else [f"{option}={text_of(value)}"]
    return words


def text_of(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "x".join(map(str, value)) if isinstance(value, tuple) else str(value)


def pass_on(process: "subprocess.Popen[bytes]", printed: list[str], echo: TextIO | None) -> None:
    """A notebook shows only what goes through sys.stdout and sys.stderr."""
    with selectors.DefaultSelector() as selector:
        for pipe, target in ((process.stdout, echo), (process.stderr, sys.stderr)):
            assert pipe is not None
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            selector.register(pipe, selectors.EVENT_READ, (decoder, target))
        while selector.get_map():
            for key, _ in selector.select():
                decoder, target = key.data
                chunk = os.read(key.fd, 1 << 16)
                text = decoder.decode(chunk, final=not chunk)
                if key.fileobj is process.stdout:
                    printed.append(text)
                if target is not None:
                    print(text, end="", file=target, flush=True)
                if not chunk:
                    selector.unregister(key.fileobj)


def attempt(words: Sequence[object], echo: TextIO | None = None) -> tuple[str, Error | None]:
    """Return what it printed, and its error if it had one."""
    folder = Folder()
    errors = folder.path / "errors"
    variables = {**environment(), "WARPWATCH_ERRORS": str(errors)}
    if is_in_notebook() or sys.stderr.isatty():
        variables["WARPWATCH_PROGRESS"] = "1"
    printed: list[str] = []
    with subprocess.Popen(
        [path(), "--quiet", *language, *map(str, words)],
        stdin=subprocess.DEVNULL if is_in_notebook() else None,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=variables,
    ) as process:
        try:
            pass_on(process, printed, echo)
        except KeyboardInterrupt:
            process.kill()  # its keepers end whatever it has started
            raise
    error = None
    if errors.exists() and process.returncode != FOUND:  # the capture has those findings
        message = errors.read_text(encoding="utf-8", errors="replace").strip()
        error = InputError(message) if process.returncode == BAD_INPUT else Error(message)
    elif process.returncode < 0:
        error = Error(tr("warpwatch was ended by {signal}", signal=signal.Signals(-process.returncode).name))
    return "".join(printed), error


def call(*words: object) -> str:
    printed, error = attempt(words)
    if error is not None:
        raise error
    return printed


def choices(*words: str) -> list[str]:
    """Return what a shell would complete the last word to."""
    return call("complete", "--", *words).split()


def set_language(name: str | None) -> None:
    """Word figures, findings and errors in "en", "zh-CN" or "zh-TW". With None, they follow the locale."""
    option = [] if name is None else [f"--lang={name}"]
    call(*option, "word")  # raises if there is no such language
    language[:] = option
    translation.cache_clear()


@functools.cache
def translation(english: str) -> str:
    return call("word", "--", english).removesuffix("\n")


def tr(english: str, **values: object) -> str:
    return translation(english).format(**values)
