"""`genevote predict`."""

from pathlib import Path

import pandas as pd
from pydantic import Field

from genevote.cli.model_keys import VersionKeys
from genevote.cli.output import OutputFile, data_stdout
from genevote.errors import first_few
from genevote.io.options import FileOptions
from genevote.io.sources import read_samples
from genevote.keys import Text, checked, key_help
from genevote.models.whole_file import call_file
from genevote.spreadsheet import write_csv
from genevote.tracking.store import Store
from genevote.tracking.versions import find_version, model_of


class Keys(FileOptions, VersionKeys):
    dataset: Text = Field(description="the new samples, in any format that `run` reads")
    output: Text = Field(default=None, description="the CSV file to write; else it is printed")


def describe_keys() -> str:
    return f"{key_help(Keys)}\n\nA name alone means its champion."


def execute(typed: dict[str, str]) -> None:
    keys, output = checked(Keys, typed), None
    if keys.output:
        output = OutputFile(Path(keys.output).expanduser(), "a file of calls", _holds_calls)
        output.check()
    store, dataset = Store(), str(keys.dataset)
    version = find_version(store, keys.reference, "champion")
    model = model_of(store, version)
    calls = call_file(model, read_samples(dataset, keys, model.genes))
    if output is None or output.is_standard_output:
        write_csv(calls.reset_index(), data_stdout())
        return
    with output.writing() as path:
        write_csv(calls.reset_index(), path)
    counts = calls["predicted"].fillna("no call").value_counts()
    summary = first_few((f"{name} {count}" for name, count in counts.items()), 20)
    print(f"{version.name} version {version.version} on {len(calls):,} samples: {summary}.")
    if (warned := calls["warning"] != "").any():
        print(f"Warning: see the `warning` column for {first_few(calls.index[warned])}.")
    print(f"Wrote {output.path}")


def _holds_calls(path: Path) -> bool:
    """By the exact header, so that calls to which someone has added a column are kept too."""
    try:
        header = list(pd.read_csv(path, nrows=0).columns)
    except Exception:  # whatever keeps it from being read, it is no file of ours
        return False
    probabilities = [name for name in header if name.startswith("p_")]
    return bool(probabilities) and header == ["sample", "predicted", *probabilities, "warning"]
