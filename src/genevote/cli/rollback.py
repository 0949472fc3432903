"""`genevote rollback`."""

from pydantic import Field

from genevote.cli.model_keys import VersionKeys
from genevote.keys import Text, checked, key_help
from genevote.tracking.rollback import roll_back
from genevote.tracking.store import Store


class Keys(VersionKeys):
    model: Text = Field(description="the model's name")
    version: int | None = Field(
        default=None, ge=1, description="the champion to restore; else the one before this one"
    )


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    keys = checked(Keys, typed)
    move = roll_back(Store(), keys.reference)
    replaced = f", in place of {move.replaced}" if move.replaced else ""
    print(f"{move.name}@champion is version {move.version} again{replaced}.")
