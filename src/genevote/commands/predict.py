"""`genevote predict`."""

import sys
from pathlib import Path

from pydantic import Field

from genevote.commands.model_keys import VersionKeys
from genevote.data.options import FileOptions
from genevote.data.sources import read_samples
from genevote.data.spreadsheet import write_csv
from genevote.errors import InputError, first_few, writing
from genevote.evaluation.new_samples import call_file
from genevote.keys import Text, checked, key_help
from genevote.tracking.store import Store
from genevote.tracking.versions import find_version, predictor_of


class Keys(FileOptions, VersionKeys):
    dataset: Text = Field(description="the new samples, in any format that `run` reads")
    output: Text = Field(default=None, description="the CSV file to write; else it is printed")


def describe_keys() -> str:
    return f"{key_help(Keys)}\n\nA name alone means its champion."


def execute(typed: dict[str, str]) -> None:
    keys, store = checked(Keys, typed), Store()
    dataset = str(keys.dataset)
    if (
        keys.output
        and Path(keys.output).expanduser().resolve() == Path(dataset).expanduser().resolve()
    ):
        raise InputError("output= would overwrite the samples. Name another file.")
    version = find_version(store, keys.reference, "champion")
    predictor = predictor_of(store, version)
    calls = call_file(predictor, read_samples(dataset, keys, predictor.genes.tolist()))
    if not keys.output:
        write_csv(calls.reset_index(), sys.stdout)
        return
    with writing(Path(keys.output)) as path:
        write_csv(calls.reset_index(), path)
    counts = calls["predicted"].fillna("no call").value_counts()
    summary = first_few((f"{name} {count}" for name, count in counts.items()), 20)
    print(f"{version.name} version {version.version} on {len(calls):,} samples: {summary}.")
    if (warned := calls["warning"] != "").any():
        print(f"Warning: see the `warning` column for {first_few(calls.index[warned])}.")
    print(f"Wrote {path}")
