import base64
import os
from collections.abc import Sequence

from . import _program

Bundle = tuple[dict[str, str], dict[str, dict[str, int]]]

WIDTH_IN_NOTEBOOK = 960


class Figure:
    """A picture. A notebook shows it, and keeps it when it is saved."""

    def __init__(self, words: Sequence[object], owner: object = None) -> None:
        self._words = words
        self._owner = owner  # of the files that the words name
        self._kind = "gif" if any(str(word).startswith("--frames") for word in words) else "png"
        self.image = self._drawn()
        """A PNG file's bytes, or a GIF's if it has `frames`."""

    def _drawn(self) -> bytes:
        folder = _program.Folder()
        self.save(folder.path / f"figure.{self._kind}")
        return min(folder.path.iterdir()).read_bytes()  # several views make several files

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write it as .png, .svg, .pdf or .gif."""
        _program.call(*self._words, f"--output={os.fspath(file)}")

    def _repr_mimebundle_(self, **_wanted: object) -> Bundle:
        return bundle_for(self.image, repr(self))

    def __repr__(self) -> str:
        return "<warpwatch.Figure>"


def bundle_for(image: bytes, text: str) -> Bundle:
    kind = "image/gif" if image.startswith(b"GIF") else "image/png"
    return {kind: base64.b64encode(image).decode(), "text/plain": text}, {kind: {"width": WIDTH_IN_NOTEBOOK}}
