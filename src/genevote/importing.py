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
        if was_enabled:
            gc.enable()
