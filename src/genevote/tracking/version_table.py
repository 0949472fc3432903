"""The registered versions, as a table to read."""

import pandas as pd

from genevote.reporting.numbers import percent_interval
from genevote.tracking.champion import notice_champion
from genevote.tracking.registry import VERSION_SCORES
from genevote.tracking.store import Store
from genevote.tracking.versions import ADAPTED_FROM, all_versions, existing_model


def version_table(store: Store, name: str | None) -> pd.DataFrame:
    """One readable row for each version of one model, or of all."""
    versions = [version for version in all_versions(store) if name in (None, version.name)]
    names = [name] if name else {version.name for version in versions}
    aliases = {}
    for model in (existing_model(store, name) for name in names):
        notice_champion(store, model)
        aliases[model.name] = model.aliases
    rows = []
    for version in sorted(versions, key=lambda version: (version.name, int(version.version))):
        tags, number = version.tags, str(version.version)
        scores = {key: float(value) for key, value in tags.items() if key in VERSION_SCORES}
        origin = f", adapted from {tags[ADAPTED_FROM]}" if ADAPTED_FROM in tags else ""
        rows.append(
            {
                "model": version.name,
                "version": number,
                "aliases": ",".join(
                    a for a, v in sorted(aliases[version.name].items()) if str(v) == number
                ),
                "arm": tags.get("arm", "") + origin,
                "final genes": tags.get("panel_size", ""),
                "accuracy %": percent_interval(scores, "accuracy"),
                "balanced %": percent_interval(scores, "balanced_accuracy"),
                "data": tags.get("data_digest", "")[:6],
                "validations": sum(key.startswith("validation.") for key in tags),
            }
        )
    return pd.DataFrame(rows)
