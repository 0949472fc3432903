"""`genevote promote`."""

from pydantic import Field

from genevote.commands.model_keys import VersionKeys
from genevote.errors import InputError
from genevote.evaluation.promotion import METRIC, Evidence, objections, paired
from genevote.evaluation.results import flattened
from genevote.keys import checked, key_help
from genevote.reporting.console import percent_interval, text_table
from genevote.tracking import champion, versions
from genevote.tracking.evidence import evidence_of
from genevote.tracking.store import Store


class Keys(VersionKeys):
    force: bool = Field(default=False, description="promote in spite of objections, on record")


def describe_keys() -> str:
    return f"{key_help(Keys)}\n\nA name alone means its challenger."


def execute(typed: dict[str, str]) -> None:
    keys, store = checked(Keys, typed), Store()
    version = versions.find_version(store, keys.reference, "challenger")
    name, number, classes = version.name, str(version.version), versions.classes_of(version)
    holder = champion.current_champion(versions.existing_model(store, name))
    if holder == number:
        print(f"Version {number} of {name} is the champion already.")
        return
    table = versions.version_table(store, name)
    print(text_table(table[table["version"].isin([number, holder])]), end="\n\n")
    digest = version.tags["data_digest"]
    tried = sum(other.tags.get("data_digest") == digest for other in versions.all_versions(store))
    caution = " The best of several scores too high, so validate it." if tried > 1 else ""
    print(f"Versions tried on this data: {tried}.{caution}")

    ours, differences = evidence_of(store, version, classes), None
    _print_validations(number, ours)
    if holder:
        theirs = evidence_of(store, versions.find_version(store, name, holder), classes)
        _print_validations(holder, theirs)
        differences = paired(ours, theirs)
        for title, difference in differences.items():
            gain = percent_interval(flattened({"gain": difference}), "gain", "+")
            print(f"Version {number} − champion, balanced accuracy in {title}: {gain}")
    reasons = list(objections(ours, differences))
    if reasons and not keys.force:
        raise InputError(
            f"Version {number} is not promoted: {'; '.join(reasons)}. force=true overrides this."
        )
    champion.promote(store, name, number, holder, reasons)
    forced = f", by force, although {'; '.join(reasons)}" if reasons else ""
    print(f"{name}@champion is now version {number}{forced}.")


def _print_validations(number: str, evidence: list[Evidence]) -> None:
    for item in evidence:
        if item.is_validation:
            score = percent_interval(flattened(item.scored.estimates), METRIC)
            print(f"Version {number}, balanced accuracy in {item.title}: {score}")
