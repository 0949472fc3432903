"""`genevote predict`."""

import sys

from genevote.config.named_data import with_named_data
from genevote.errors import first_few
from genevote.keys import checked, key_help
from genevote.models.assumptions import describe_cut_off, describe_probabilities
from genevote.spreadsheet import write_csv
from genevote.workflows.other_platform import offering
from genevote.workflows.output import data_stdout
from genevote.workflows.predict import (
    PredictKeys,
    call_samples,
    calls_file,
    registered_model,
    write_calls,
)


def describe_keys() -> str:
    return f"{key_help(PredictKeys)}\n\nA name alone means its champion."


def execute(typed: dict[str, str]) -> None:
    keys = checked(PredictKeys, with_named_data(typed, PredictKeys))
    output = calls_file(keys.output)
    model, title, alternatives = registered_model(keys.reference)
    with offering(alternatives, str(keys.dataset), keys):
        calls, notes = call_samples(model, str(keys.dataset), keys)
    for text in notes:
        print(f"Note: {text}", file=sys.stderr)
    meaning = describe_probabilities(model)
    if model.threshold is not None:
        meaning += f" {describe_cut_off(model)}"
    if output is None or output.is_standard_output:
        write_csv(calls.reset_index(), data_stdout())
        print(f"Note: {meaning}", file=sys.stderr)
        return
    write_calls(calls, output)
    counts = calls["predicted"].fillna("no call").value_counts()
    summary = first_few((f"{name} {count}" for name, count in counts.items()), 20)
    print(f"{title} on {len(calls):,} samples: {summary}.\n{meaning}")
    if (warned := calls["warning"] != "").any():
        print(f"Warning: see the `warning` column for {first_few(calls.index[warned])}.")
    print(f"Wrote {output.path}")
