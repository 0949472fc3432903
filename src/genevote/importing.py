"""Imports without garbage collection."""

import gc
from importlib import import_module
from types import ModuleType


def quickly_imported(name: str) -> ModuleType:
    """The libraries' objects live to the end, and sweeping them for garbage costs seconds."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return import_module(name)
    finally:
        _count_all_as_old()
        if was_enabled:
            gc.enable()


def _count_all_as_old() -> None:
    """Else the next two sweeps of young objects go through every module."""
    if not gc.get_freeze_count():  # what the program has frozen stays so
        gc.freeze()
        gc.unfreeze()
