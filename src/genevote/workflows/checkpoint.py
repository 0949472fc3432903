"""Finished folds on the local disk, so that a run survives its process and its tracking server."""

import hashlib
import json
import os
import pickle
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO, Self

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

import genevote
from genevote.errors import InputError
from genevote.evaluation.nested_cv import Fits
from genevote.evaluation.workers import Key

DECIDING_LIBRARIES = ("numpy", "scipy", "scikit-learn", "optuna")


class Checkpoint:
    """One folder for a run or a sweep, until it has finished."""

    def __init__(self, run_id: str) -> None:
        if not re.fullmatch(r"\w+", run_id):
            raise InputError(f"resume={run_id} is not a run's id.")
        self.run_id = run_id
        self.folder = user_cache_path("genevote") / "unfinished" / run_id

    @contextmanager
    def held(self) -> Iterator[Self]:
        """For one process at a time. The folder goes when the block ends well."""
        with self._explained():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds patients' values
            try:
                lock = FileLock(self.folder / "lock").acquire(timeout=0)
            except Timeout:
                message = f"Run {self.run_id} is still going on in another process."
                raise InputError(message) from None
        with lock:
            yield self
        shutil.rmtree(self.folder)

    def note(self, name: str, content: Any) -> None:
        with self._writing(f"{name}.json") as file:
            file.write(json.dumps(content).encode())

    def recall(self, name: str) -> Any:
        path = self.folder / f"{name}.json"
        return json.loads(path.read_bytes()) if path.exists() else None

    def save(self, key: Key, fits: Fits) -> None:
        with self._writing("{}-{}.fold".format(*key)) as file:
            pickle.dump(fits, file, protocol=5)  # which writes arrays without copying them

    def load(self, key: Key) -> Fits:
        return pickle.loads((self.folder / "{}-{}.fold".format(*key)).read_bytes())

    def saved(self) -> set[Key]:
        names = (path.stem.split("-") for path in self.folder.glob("*.fold"))
        return {(int(nested_cv), int(job)) for nested_cv, job in names}

    @contextmanager
    def _writing(self, name: str) -> Iterator[BinaryIO]:
        """Whole or not at all, whenever the process or the power goes."""
        with self._explained():
            with (self.folder / "partial").open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            (self.folder / "partial").replace(self.folder / name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"Cannot save finished folds in {self.folder}: {error.strerror}. Free some space "
                "there, or set XDG_CACHE_HOME to a folder that can be written."
            ) from error


@cache  # a process that outlives an update still runs the code that it began with
def code_version() -> str:
    """The releases that decide results, and a hash of our source, which a checkout can change."""
    sources = sorted(Path(genevote.__file__).parent.rglob("*.py"))
    text = "".join(path.read_text(encoding="utf-8") for path in sources)  # whatever its line ends
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    libraries = (f"{name} {version(name)}" for name in DECIDING_LIBRARIES)
    return ", ".join([f"genevote {genevote.__version__} ({digest})", *libraries])
