"""Results that the command writes as files."""

import html
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

type StrPath = str | os.PathLike[str]


def write_whole(path: StrPath, data: bytes) -> None:
    """The file appears whole or not at all."""
    target = Path(path).resolve()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        staged = Path(folder, target.name)
        staged.write_bytes(data)
        staged.replace(target)


@dataclass(frozen=True, repr=False)
class Model:
    """What `fit` returns, for `predict(model=...)`. It is the command's model file, so it pickles and runs no code."""

    data: bytes

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Reads a model file. `predict` checks its content."""
        return cls(Path(path).read_bytes())

    def save(self, path: StrPath) -> None:
        """Writes the file that `predict --model` reads."""
        write_whole(path, self.data)

    def __repr__(self) -> str:
        return f"<terracast.Model of {len(self.data):,} bytes>"


@dataclass(frozen=True)
class Report[T]:
    """What `report=True` returns: a self-contained page that displays in a notebook, and the call's usual result."""

    html: str = field(repr=False)
    result: T

    def save(self, path: StrPath) -> None:
        """Writes the page."""
        write_whole(path, self.html.encode())

    def _repr_html_(self) -> str:
        # The sandbox keeps the page's scripts and styles apart from the notebook's.
        frame = 'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 900px; border: 0"'
        return f'<iframe title="terracast report" {frame} srcdoc="{html.escape(self.html)}"></iframe>'
