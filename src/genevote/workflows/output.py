"""Where `output=` goes: never over a file that is not ours, and whole or not at all."""

import io
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from genevote.errors import InputError


@dataclass(frozen=True)
class OutputFile:
    path: Path
    kind: str  # what the command writes, as in "a file of calls"
    is_of_kind: Callable[[Path], bool]

    @property
    def is_standard_output(self) -> bool:
        try:
            return os.path.samestat(self.path.stat(), os.fstat(1))
        except OSError:
            return False

    def check(self) -> None:
        """Call it before the work, so that a refusal costs nothing."""
        with self._explained():
            if self.is_standard_output or self._is_stream():
                return
            path = self.path.resolve()
            if path.is_dir():
                raise InputError(f"output={self.path} is a folder. Name a file.")
            if path.exists() and path.stat().st_size and not self.is_of_kind(path):
                raise InputError(
                    f"output= would overwrite {self.path}, which is not {self.kind} as genevote "
                    "writes it. Name another file, or delete that one."
                )
            folder = next(parent for parent in path.parents if parent.exists())
            if not folder.is_dir():
                raise self._cannot_write(f"{folder} is not a folder")
            for place in (folder, path):
                if place.exists() and not os.access(place, os.W_OK):
                    raise self._cannot_write(f"{place} is read-only")

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """The path to write to. It takes the place of the output when the block ends well."""
        self.check()
        with self._explained():
            if self._is_stream():
                yield self.path
                return
            path = self.path.resolve()  # a link stays a link
            path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=path.parent, prefix=".genevote-") as folder:
                draft = Path(folder, path.name)
                yield draft
                with draft.open("ab") as file:
                    os.fsync(file.fileno())
                if path.exists():
                    shutil.copymode(path, draft)
                draft.replace(path)

    def _is_stream(self) -> bool:
        return self.path.is_fifo() or self.path.is_char_device()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._cannot_write(error.strerror or str(error)) from error

    def _cannot_write(self, reason: str) -> InputError:
        return InputError(f"Cannot write {self.path}: {reason}. Choose another output=.")


def data_stdout() -> TextIO:
    """Standard output for a file's content: in UTF-8, as the file would be, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    return sys.stdout
