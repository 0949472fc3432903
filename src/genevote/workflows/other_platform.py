"""The commands that would give calls for a file from another platform."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from genevote.io.memory import Source
from genevote.io.options import FileOptions
from genevote.models.whole_file import OtherPlatform
from genevote.tracking.alternatives import Alternatives


@contextmanager
def offering(
    alternatives: Alternatives | None, source: Source, options: FileOptions
) -> Iterator[None]:
    """A model that is not from the registry has none, and the error stays as it is."""
    try:
        yield
    except OtherPlatform as error:
        if alternatives is None:
            raise
        raise OtherPlatform(error.cause, _remedy(alternatives, source, options)) from None


def _remedy(offer: Alternatives, source: Source, options: FileOptions) -> str:
    reading = options.model_dump(include=set(FileOptions.model_fields), exclude_none=True)
    file = {"dataset": source if isinstance(source, str) else "FILE", **reading}
    adapt = "train it again, which lets `genevote adapt` fit it to this laboratory"
    if offer.to_adapt:
        command = _command("adapt", model=offer.to_adapt, **file)
        adapt = f"adapt the model on ten or more of this laboratory's samples: {command}"
    # A new one gets a name of its own, as it would else become the model's challenger.
    name = offer.name if offer.has_portable else f"{offer.name}-portable"
    portable = _command("predict", model=f"{name}@portable", **file)
    if not offer.has_portable:
        genes = file.get("annotation", file["dataset"])
        keys = {"candidates": genes, "positive": offer.positive, "name": name}
        train = _command("run", dataset="TRAINING_FILE", label="LABEL", arms=["portable"], **keys)
        portable = f"{train}, and then {portable}"
    return (
        f"Prepare it as the training data were prepared, or {adapt}. Or use a portable model, "
        f"which takes any platform: {portable}."
    )


def _command(name: str, /, **keys: object) -> str:
    given = {k: v for k, v in keys.items() if v is not None}
    values = {k: f"[{','.join(v)}]" if isinstance(v, list) else v for k, v in given.items()}
    return f"`{shlex.join(['genevote', name, *(f'{k}={v}' for k, v in values.items())])}`"
