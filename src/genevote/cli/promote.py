"""`genevote promote`."""

from pydantic import Field

from genevote.cli.model_keys import VersionKeys
from genevote.keys import checked, key_help
from genevote.reporting.console import text_table
from genevote.tracking.promotion import promote, review
from genevote.tracking.store import Store


class Keys(VersionKeys):
    force: bool = Field(default=False, description="promote in spite of objections, on record")


def describe_keys() -> str:
    return f"{key_help(Keys)}\n\nA name alone means its challenger."


def execute(typed: dict[str, str]) -> None:
    keys, store = checked(Keys, typed), Store()
    promotion = review(store, keys.reference)
    name, version = promotion.name, promotion.version
    if promotion.champion == version:
        print(f"Version {version} of {name} is the champion already.")
        return
    print(text_table(promotion.table), "", *promotion.evidence, sep="\n")
    promote(store, promotion, force=keys.force)
    overridden = "; ".join(promotion.objections)
    forced = f", by force, although {overridden}" if overridden else ""
    print(f"{name}@champion is now version {version}{forced}.")
