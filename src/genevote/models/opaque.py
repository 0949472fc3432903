"""Estimators without a plain form, which skops stores, beside any code of the user's own."""

import sys
from collections.abc import Mapping
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

from genevote.errors import InputError
from genevote.models import own_code

FILE, CODE_FOLDER = "estimators.skops", "own_code"
USUAL_MODULES = {"sklearn", "numpy", "scipy", "pandas"}


def write_estimators(estimators: Mapping[str, Any], folder: Path) -> list[str]:
    """Write them, and name the packages that they need."""
    import skops.io  # only here, so that other models need neither it nor scikit-learn

    _refuse_code_without_a_home(estimators)
    try:
        skops.io.dump(dict(estimators), folder / FILE, compression=ZIP_DEFLATED, compresslevel=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"skops cannot store its estimator: {error}") from error
    for name, source in own_code.own_sources(estimators).items():
        (folder / CODE_FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / CODE_FOLDER / name).write_bytes(source)
    return ["scikit-learn", "skops", *_other_packages(estimators)]


def read_estimators(folder: Path, packages: Mapping[str, str]) -> dict[str, Any]:
    with own_code.importing_from(folder / CODE_FOLDER):
        return loaded((folder / FILE).read_bytes(), packages)


def loaded(content: bytes, packages: Mapping[str, str]) -> Any:
    """Whatever the file names is trusted, as a model may bring code of its own anyway."""
    try:
        import skops.io

        return skops.io.loads(content, skops.io.get_untrusted_types(data=content))
    except (ImportError, AttributeError, TypeError) as error:
        remedy = pinned(packages) or "the versions in its requirements.txt"
        raise InputError(
            f"The model's estimator cannot be loaded: {error}. It was stored with {remedy}."
        ) from error


def pinned(packages: Mapping[str, str]) -> str:
    return " ".join(f"{name}=={number}" for name, number in packages.items())


def _refuse_code_without_a_home(estimators: Mapping[str, Any]) -> None:
    for part in own_code.code_of(estimators):
        name = f"{part.__module__}.{part.__qualname__}"
        if part.__module__ == "__main__" or "<" in part.__qualname__:
            raise InputError(
                f"{name} cannot travel with the model, as it is defined in a script, a notebook or "
                "a function, or is a lambda. Move it to the top level of a module, and import it."
            )
        if part.__module__.startswith("genevote."):
            raise InputError(
                f"{part.__name__} can be stored only as a step of the pipeline itself, and not "
                "inside another estimator."
            )


def _other_packages(estimators: Mapping[str, Any]) -> list[str]:
    modules = own_code.imported_modules(estimators)
    tops = {m.__name__.partition(".")[0] for m in modules if not own_code.is_own(m)}
    tops -= USUAL_MODULES | sys.stdlib_module_names | {"genevote"}
    distributions = packages_distributions() if tops else {}
    return sorted({name for top in tops for name in distributions.get(top, [])})
