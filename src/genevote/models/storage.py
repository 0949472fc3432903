"""A model as files: model.json, one archive of arrays, and skops for what has no plain form."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from genevote import __version__
from genevote.errors import InputError
from genevote.models import calibration, format_1, opaque, ranks  # noqa: F401  # for their kinds
from genevote.models.model import Model
from genevote.models.plain_data import Attachments, decoded, encoded
from genevote.models.replay import Replay

FORMAT_VERSION = 2
HEADER, ARRAYS = "model.json", "arrays.npz"


def write_model(model: Model, folder: Path) -> list[str]:
    """Write it into a new folder, and name the packages that it needs beyond NumPy's kin."""
    attachments = Attachments()
    content = encoded(model, attachments, "model")
    content["replay"] = encoded(Replay.of(model), attachments, "replay")
    folder.mkdir(parents=True)
    estimators = attachments.estimators
    packages = opaque.write_estimators(estimators, folder) if estimators else []
    header = {
        "format_version": FORMAT_VERSION,
        "genevote_version": __version__,
        "packages": {name: version(name) for name in packages},
    }
    (folder / HEADER).write_text(json.dumps(header | content, allow_nan=False), encoding="utf-8")
    np.savez(folder / ARRAYS, allow_pickle=False, **attachments.arrays)
    return packages


def read_model(folder: str | Path) -> Model:
    """Read a model's files, in any format that a release has written.

    This is what an MLflow artifact calls. To get a registered model, use `load_model`.

    Parameters
    ----------
    folder : str or Path
        The artifact's `data/predictor`, which holds `model.json`.

    Returns
    -------
    Model
        It has given its stored outputs for its stored synthetic rows once more.

    Raises
    ------
    InputError
        If the files are damaged, are of a newer format, or now give other calls.
    """
    folder = Path(folder)
    try:
        content = json.loads((folder / HEADER).read_text(encoding="utf-8"))
        if content["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"This model was written by genevote {content['genevote_version']}, in a format "
                f"that {__version__} cannot read. Upgrade genevote."
            )
        if content["format_version"] == 1:
            return format_1.migrated(folder)
        return _replayed(content, folder)
    except InputError:
        raise
    except (OSError, BadZipFile, KeyError, ValueError) as error:
        raise InputError(
            f"The model's files cannot be read; they may be damaged: {error}"
        ) from error


load_predictor = read_model  # the loader inside each artifact of format 1 calls this name


def _replayed(content: dict[str, Any], folder: Path) -> Model:
    del content["format_version"], content["genevote_version"]
    packages, replay = content.pop("packages"), content.pop("replay")
    with np.load(folder / ARRAYS) as archive:
        attachments = Attachments(dict(archive))
    if packages:
        attachments.estimators = opaque.read_estimators(folder, packages)
    model = decoded(content, attachments)
    if not decoded(replay, attachments).holds_for(model):
        remedy = f"Install {opaque.pinned(packages)}" if packages else "Restore its files"
        raise InputError(
            f"The model no longer gives the calls that it gave when it was stored. {remedy}, or "
            "train it again."
        )
    return model
