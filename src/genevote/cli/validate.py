"""`genevote validate`."""

import pandas as pd
from pydantic import Field

from genevote.cli.model_keys import VersionKeys
from genevote.evaluation.scoring import Scored
from genevote.io.options import ValidationOptions
from genevote.keys import Text, checked, key_help
from genevote.reporting.console import text_table
from genevote.tracking.store import Store
from genevote.tracking.validation import confusion_table, validate_version


class Keys(ValidationOptions, VersionKeys):
    dataset: Text = Field(description="an independent, labelled cohort")


def describe_keys() -> str:
    return f"{key_help(Keys)}\n\nA name alone means its challenger."


def execute(typed: dict[str, str]) -> None:
    keys = checked(Keys, typed)
    result = validate_version(Store(adopts_run=True), keys.reference, str(keys.dataset), keys)
    record, scored = result.record, result.scored
    for finding in result.findings:
        print(finding)
    positive = f"; positive class: {scored.positive}" if scored.positive else ""
    print(
        f"{record.model} version {record.version} on {record.cohort}: "
        f"{len(scored.predictions):,} samples scored{positive}"
    )
    print(f"\n{text_table(_score_table(scored))}\n\n{text_table(confusion_table(scored))}")
    if record.failure:
        print(f"\nFailed: {record.failure}. `promote` will hold this against the model.")
    print(f"\nRun: {result.link}")


def _score_table(scored: Scored) -> pd.DataFrame:
    return pd.DataFrame(
        {"metric": name, "score": f"{e.value:.3f}", "95% interval": f"{e.low:.3f} to {e.high:.3f}"}
        for name, e in scored.estimates.items()
    )
