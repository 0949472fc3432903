"""Time and peak memory of each command on a small, a wide, a tall and an eleven-class input.

One repeat of five folds, the default arms, every core.

    python experiments/benchmark_sizes.py [small wide tall eleven]
"""

import sys
import tempfile
from pathlib import Path

import pyarrow as pa
from pyarrow import csv
from simulations import world
from timing import timed

from genevote import load_cohort

SHAPES = {"wide": (100, 60_000), "tall": (1000, 20_000)}
CATALOGUE = {"small": "colon", "eleven": "tumors11"}


def write_files(size, folder):
    """The training file. Beside it goes one of the same shape whose samples are new."""
    if size in SHAPES:
        worlds = [world(seed, *SHAPES[size], shift=0.8) for seed in (0, 1)]
    else:
        cohort = load_cohort(CATALOGUE[size])
        mixed = (cohort.X + cohort.X.groupby(cohort.y).transform("mean")) / 2
        worlds = [(cohort.X, cohort.y), (mixed, cohort.y)]
    for name, (X, y) in zip(("train.csv", "new.csv"), worlds, strict=True):
        table = X.round(4).reset_index(drop=True).assign(label=y.to_numpy())
        csv.write_csv(pa.Table.from_pandas(table), folder / name)
    return folder / "train.csv"


if __name__ == "__main__":
    for size in sys.argv[1:] or ["small", "wide", "tall", "eleven"]:
        with tempfile.TemporaryDirectory() as folder:
            write_files(size, Path(folder))
            timed("models", folder=folder)
            for words in (
                ["check", "dataset=train.csv"],
                ["run", "dataset=train.csv", "name=m", "cv.repeats=1"],
                ["run", "dataset=train.csv", "name=m", "cv.repeats=1", "arms=auto"],
                ["validate", "model=m", "dataset=new.csv", "same_patients=false"],
                ["promote", "model=m", "force=true"],
                ["predict", "model=m", "dataset=new.csv", "output=calls.csv"],
                ["export", "model=m", "output=m.xlsx"],
                ["adapt", "model=m", "dataset=new.csv", "label=label"],
            ):
                result = timed(*words, folder=folder)
                title = words[0] + " arms=auto" * ("arms=auto" in words)
                print(
                    f"{size} {title}: {result.seconds:.1f} s, {result.peak_gb:.1f} GB", flush=True
                )
