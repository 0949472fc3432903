"""The registered versions, as a table to read."""

import pandas as pd
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException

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
                **dict(zip(("accuracy %", "balanced %"), _scores(store, version), strict=True)),
                "data": tags.get("data_digest", "")[:6],
                "validations": sum(key.startswith("validation.") for key in tags),
            }
        )
    return pd.DataFrame(rows)


def _scores(store: Store, version: ModelVersion) -> list[str]:
    """With their intervals, unless its run is gone."""
    if not set(VERSION_SCORES) <= set(version.tags):
        return [""] * len(VERSION_SCORES)
    try:
        metrics = store.client.get_run(str(version.run_id)).data.metrics
    except MlflowException:
        return [f"{100 * float(version.tags[name]):.1f}" for name in VERSION_SCORES]
    return [percent_interval(metrics, name) for name in VERSION_SCORES]
