"""A predictor as files, under a format version."""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED

import skops.io

from genevote import __version__
from genevote.errors import InputError
from genevote.models.predictor import Predictor

FORMAT_VERSION = 1
TRUSTED_PACKAGES = ("genevote.models.", "sklearn.", "numpy.")


def save_predictor(predictor: Predictor, folder: Path) -> None:
    folder.mkdir(parents=True)
    header = {"format_version": FORMAT_VERSION, "genevote_version": __version__}
    (folder / "model.json").write_text(json.dumps(header), encoding="utf-8")
    skops.io.dump(predictor, folder / "predictor.skops", compression=ZIP_DEFLATED, compresslevel=1)


def load_predictor(folder: Path) -> Predictor:
    header = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    if header["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"This model was written by genevote {header['genevote_version']}, in a format that "
            f"{__version__} cannot read. Upgrade genevote."
        )
    file = folder / "predictor.skops"
    types = skops.io.get_untrusted_types(file=file)
    return skops.io.load(file, [name for name in types if name.startswith(TRUSTED_PACKAGES)])
