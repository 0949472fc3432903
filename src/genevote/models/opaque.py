"""Estimators without a plain form, which skops stores."""

from collections.abc import Mapping
from typing import Any
from zipfile import ZIP_DEFLATED

from genevote.errors import InputError

TRUSTED_PACKAGES = ("sklearn.", "numpy.")


def packages_of(estimators: Mapping[str, Any]) -> list[str]:
    return ["scikit-learn", "skops"] if estimators else []


def pinned(packages: Mapping[str, str]) -> str:
    return " ".join(f"{name}=={number}" for name, number in packages.items())


def dumped(estimators: Mapping[str, Any]) -> bytes:
    import skops.io  # only here, so that other models need neither it nor scikit-learn

    return skops.io.dumps(dict(estimators), compression=ZIP_DEFLATED, compresslevel=1)


def loaded(content: bytes, packages: Mapping[str, str]) -> Any:
    try:
        import skops.io

        types = skops.io.get_untrusted_types(data=content)
        return skops.io.loads(content, [n for n in types if n.startswith(TRUSTED_PACKAGES)])
    except (ImportError, AttributeError, TypeError) as error:
        remedy = pinned(packages) or "the versions in its requirements.txt"
        raise InputError(
            f"The model's estimator cannot be loaded: {error}. Install {remedy}."
        ) from error
