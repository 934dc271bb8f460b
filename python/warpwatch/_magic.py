"""%warpwatch and %%warpwatch."""

import ast
import html
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import _commands, _program
from ._capture import Capture
from ._errors import Error, KernelError
from ._figure import bundle_for
from ._recording import recording

DRAWING = ("run", "compare", "sweep", "render")
OUTPUTS = ("-o", "--output", "--figure", "--png")
COLOURS = {"wrong": "#d1490b", "slow": "#b07800", "note": "#6b7280"}


def is_python(cell: str) -> bool:
    """One that is neither is taken for Python, so that it gets Python's error."""
    try:
        ast.parse(cell)
    except SyntaxError:
        return not any(sign in cell for sign in ("__global__", "#include", "<<<", "main("))
    return True


def take(words: Sequence[str], names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the options of those names, with their values, and the other words."""
    taken: list[str] = []
    others: list[str] = []
    group = others
    for i, word in enumerate(words):
        if word == "--":
            return taken, [*others, *words[i:]]
        if word.startswith("-"):
            group = taken if word.partition("=")[0] in names else others
        group.append(word)
        if not word.startswith("-") or "=" in word:
            group = others
    return taken, others


def files_in(outputs: Sequence[str]) -> list[str]:
    return [word.partition("=")[2] if word.startswith("-") else word for word in outputs if word not in OUTPUTS]


def show(data: dict[str, str], metadata: object = None) -> None:
    from IPython.display import display

    display(data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call, unused-ignore]


def show_findings(capture: Capture) -> None:
    rows, lines = [], []
    for finding in capture.findings:
        head, text = f"{finding.severity}: {finding.kind}", f"{finding.message}\n{finding.advice}"
        lines.append(f"{head}: {text}")
        rows.append(
            f'<p style="border-left: 4px solid {COLOURS[finding.severity]}; padding-left: 8px; margin: 6px 0">'
            f'<b>{html.escape(head)}</b><br><span style="white-space: pre-line">{html.escape(text)}</span></p>'
        )
    checked = capture.report["checked"] or ""
    page = f'<div class="tex2jax_ignore mathjax_ignore">{"".join(rows)}<small>{html.escape(checked)}</small></div>'
    show({"text/html": page, "text/plain": "\n".join([*lines, checked])})


def run_command(words: Sequence[str]) -> None:
    """Any of the command line's, with its figure below it."""
    folder = _program.Folder()
    outputs, _ = take(words, OUTPUTS)
    figures = [file for file in files_in(outputs) if file.endswith((".png", ".gif"))]
    has_other_figure = any(file.endswith((".svg", ".pdf")) for file in files_in(outputs))
    if words and words[0] in DRAWING and not figures and not has_other_figure:
        figures = [str(folder.path / ("figure.gif" if take(words, ["--frames"])[0] else "figure.png"))]
        words = [words[0], "--output" if words[0] == "render" else "--figure", figures[0], *words[1:]]
    _, error = _program.attempt(words or ["--help"], echo=sys.stdout)
    for file in sorted(folder.path.iterdir()) or [Path(name) for name in figures if Path(name).is_file()]:
        show(*bundle_for(file.read_bytes(), "<warpwatch.Figure>"))
    if error is not None:
        raise error


def run_source(cell: str, words: Sequence[str]) -> Capture:
    capture = Capture()
    _commands.carry_out(cell, words, capture)
    if capture.report["exit_status"] is None and not take(words, ["--launch"])[0]:
        capture._with_block = lambda block: run_source(cell, [*take(words, ["--block"])[1], f"--block={block}"])
    return capture


def run_python(shell: Any, cell: str, words: Sequence[str]) -> Capture:
    """Among the notebook's own variables."""
    name = shell.compile.cache(cell)
    with recording(words) as capture:
        exec(compile(cell, name, "exec"), shell.user_global_ns, shell.user_ns)
    return capture


def run_cell(shell: Any, words: list[str], cell: str) -> Capture | None:
    cell = "\n" + cell  # for the line with %%warpwatch, so that lines have the numbers that the notebook shows
    if words[:1] in (["compare"], ["sweep"]):
        folder = _program.Folder()
        run_command([words[0], *_commands.target_words(cell, folder.path), *words[1:]])
        return None
    outputs, words = take(words[words[:1] == ["run"] :], OUTPUTS)
    drawing, words = take(words, [name for name in _program.choices("render", "x", "--") if name != "--launch"])
    try:
        capture = run_python(shell, cell, words) if is_python(cell) else run_source(cell, words)
    except KernelError as stopped:
        capture = stopped.capture
    capture._usual = drawing
    for file in files_in(outputs):
        (capture if file.endswith(".wwcap") else capture.figure()).save(file)
    show_findings(capture)
    if capture.launches:
        capture.figure()  # or a wrong option would be an error of the notebook's display
    return capture


def load_ipython_extension(shell: Any) -> None:
    from IPython.core.error import UsageError
    from IPython.core.magic import no_var_expand

    def warpwatch(line: str, cell: str | None = None) -> Capture | None:
        """%warpwatch COMMAND runs any command, and shows its figure.

        %%warpwatch [compare|sweep] [OPTIONS] runs a cell of CUDA C++ or Python, and shows its findings and figure.
        """
        try:
            words = shlex.split(line)
        except ValueError as error:
            raise UsageError(f"warpwatch: {error}") from None
        try:
            if cell is not None:
                return run_cell(shell, words, cell)
            run_command(words)
        except Error as error:
            raise UsageError(f"warpwatch: {error}") from None
        return None

    shell.register_magic_function(no_var_expand(warpwatch), "line_cell")
