"""The code behind an estimator: installed packages, and the user's own modules."""

import io
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

SITE_FOLDERS = {"site-packages", "dist-packages"}


class _Collector(pickle.Pickler):
    """Pickles to nowhere, to meet each class and function that an object refers to."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.found: list[Any] = []

    def persistent_id(self, part: Any) -> int | None:
        if not isinstance(part, type | FunctionType):
            return None
        self.found.append(part)
        return len(self.found)


def code_of(estimator: Any) -> list[Any]:
    """Its classes and functions."""
    collector = _Collector()
    collector.dump(estimator)
    return list(dict.fromkeys(collector.found))


def imported_modules(estimator: Any) -> list[ModuleType]:
    """The modules of its code, and all that the user's own among them refer to."""
    found: dict[str, ModuleType] = {}
    waiting = code_of(estimator)
    while waiting:
        part = waiting.pop()
        name = part.__name__ if isinstance(part, ModuleType) else part.__module__
        if name in found or name not in sys.modules:
            continue
        found[name] = module = sys.modules[name]
        if is_own(module):
            parts = vars(module).values()
            waiting += [p for p in parts if isinstance(p, ModuleType | type | FunctionType)]
    return list(found.values())


def is_own(module: ModuleType) -> bool:
    """Whether it is a user's file, and not Python's, genevote's or an installed package's."""
    file = getattr(module, "__file__", None)
    if file is None or module.__name__.partition(".")[0] in ("genevote", "__main__"):
        return False
    is_python = Path(file).is_relative_to(sysconfig.get_path("stdlib"))
    return not is_python and not SITE_FOLDERS & set(Path(file).parts)


def own_sources(estimator: Any) -> dict[str, bytes]:
    """The files of the user's modules, by their paths below the import root."""
    sources = {}
    for module in filter(is_own, imported_modules(estimator)):
        top = sys.modules[module.__name__.partition(".")[0]]
        for root in map(Path, getattr(top, "__path__", [top.__file__])):
            for path in sorted(root.rglob("*.py")) if root.is_dir() else [root]:
                sources[path.relative_to(root.parent).as_posix()] = path.read_bytes()
    return sources


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Within the block, this folder's modules stand in for any others of their names."""
    names = {path.stem for path in folder.glob("*")}

    def taken_out() -> dict[str, ModuleType]:
        hidden = [name for name in sys.modules if name.partition(".")[0] in names]
        return {name: sys.modules.pop(name) for name in hidden}

    others = taken_out()
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        taken_out()
        sys.modules.update(others)


def pickled_with_code(estimator: Any) -> bytes:
    """For a worker or a later process, which may be unable to import the user's modules."""
    import cloudpickle

    modules = list(filter(is_own, imported_modules(estimator)))
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(estimator)
    finally:
        for module in modules:
            with suppress(ValueError):  # another thread was first
                cloudpickle.unregister_pickle_by_value(module)
