"""How often each metric's 95% interval holds the truth, and how wide it is.

python experiments/coverage.py [DRAWS [SEED]]

A draw cross-validates a classifier on a new cohort, fits it on the whole cohort, and validates that
final model on a second cohort. For both, the truth is the final model's score on many new samples.
"""

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from genevote.evaluation import metrics
from genevote.evaluation.scoring import Scored
from genevote.evaluation.splits import stratified_folds

DRAWS = 500  # a coverage of 95% then has a standard error of one point
SEED = 1  # the methods were chosen on seed 0
GENES, NEW_SAMPLES, FOLDS, REPEATS = 10, 20_000, 5, 3
SIGNALS = {"weak": 1.0, "fair": 2.5, "strong": 4.5}  # SDs between two classes' centres
PATIENT_SHARE = 0.7  # of a gene's variance, where a patient gives several samples
MOST_PER_PATIENT = 4


@dataclass(frozen=True)
class Setting:
    ratio: tuple[int, ...]
    patients: int
    signal: str
    grouped: bool = False
    hard_votes: bool = False

    def __str__(self):
        extras = ", grouped" * self.grouped + ", hard votes" * self.hard_votes
        return f"{':'.join(map(str, self.ratio))}, {self.patients}, {self.signal}{extras}"


EQUAL, UNEQUAL, THREE = (1, 1), (1, 10), (1, 2, 4)
COHORTS = [(44, "weak"), (44, "strong"), (110, "fair"), (330, "weak"), (330, "strong")]
SETTINGS = [
    *(Setting(ratio, *cohort) for ratio in (EQUAL, UNEQUAL, THREE) for cohort in COHORTS),
    *(Setting(ratio, 66, "fair", grouped=True) for ratio in (EQUAL, UNEQUAL)),
    *(Setting(ratio, 66, "fair", hard_votes=True) for ratio in (EQUAL, UNEQUAL)),
    Setting((1,) * 8, 80, "strong"),
]


def cohort(rng, setting, patients, fewest=0):
    """Values, classes and patients. The classes fall by lot, with at least `fewest` in each."""
    shares = np.array(setting.ratio) / sum(setting.ratio)
    counts = rng.multinomial(patients, shares)
    while counts.min() < fewest:
        counts = rng.multinomial(patients, shares)
    samples_each = rng.integers(1, MOST_PER_PATIENT + 1, patients) if setting.grouped else 1
    units = np.repeat(np.arange(patients), samples_each)
    codes = np.repeat(np.arange(len(shares)), counts)[units]
    values = np.sqrt(PATIENT_SHARE) * rng.normal(size=(patients, GENES))[units]
    values += np.sqrt(1 - PATIENT_SHARE) * rng.normal(size=values.shape)
    values[np.arange(len(codes)), codes] += SIGNALS[setting.signal] / np.sqrt(2)
    return values, codes, units


def fit(setting, values, codes):
    """Nearest centroids with the classes' priors, as a function from values to probabilities."""
    members = np.eye(len(setting.ratio))[codes]
    centres = members.T @ values / members.sum(axis=0)[:, None]
    offsets = np.log(members.mean(axis=0)) - np.square(centres).sum(axis=1) / 2

    def predict(new_values):
        scores = new_values @ centres.T + offsets
        if setting.hard_votes:
            return np.eye(len(centres))[scores.argmax(axis=1)]
        return softmax(scores, axis=1)

    return predict


def scored(probabilities, codes, units, repeats=0, folds=0):
    classes = np.array([f"c{code}" for code in range(probabilities.shape[1])])
    calls = classes[probabilities.argmax(axis=1)]
    columns = {"repeat": repeats, "fold": folds, "label": classes[codes], "predicted": calls}
    columns |= {f"p_{name}": p for name, p in zip(classes, probabilities.T, strict=True)}
    return Scored(pd.DataFrame(columns), list(classes), "c0" if len(classes) == 2 else None, units)


def cross_validated(rng, setting, values, codes, units):
    parts = []
    for repeat in range(REPEATS):
        folds = stratified_folds(codes, units, FOLDS, int(rng.integers(2**31)))
        for fold, (train, test) in enumerate(folds):
            probabilities = fit(setting, values[train], codes[train])(values[test])
            place = np.full(len(test), repeat), np.full(len(test), fold)
            parts.append((probabilities, codes[test], units[test], *place))
    return scored(*map(np.concatenate, zip(*parts, strict=True)))


def simulate(setting, draws, seed):
    """One row for each draw, design and metric that the draw defines."""
    rng, rows = np.random.default_rng([seed, SETTINGS.index(setting)]), []
    new_values, new_codes, _ = cohort(rng, setting, NEW_SAMPLES)
    positive = 0 if len(setting.ratio) == 2 else None
    for _ in range(draws):
        values, codes, units = cohort(rng, setting, setting.patients, fewest=3)
        model = fit(setting, values, codes)
        probabilities = model(new_values)
        truth = metrics.score(new_codes, probabilities.argmax(axis=1), probabilities, positive)
        other_values, *other = cohort(rng, setting, setting.patients, fewest=1)
        designs = {
            "cross-validation": cross_validated(rng, setting, values, codes, units),
            "validation": scored(model(other_values), *other),
        }
        rows += [
            (design, str(setting), metric, e.low <= truth[metric] <= e.high, e.high - e.low)
            for design, result in designs.items()
            for metric, e in result.estimates.items()
            if not np.isnan(truth[metric])
        ]
    return pd.DataFrame(rows, columns=["design", "setting", "metric", "covered", "width"])


def main(draws=DRAWS, seed=SEED):
    rows = pd.concat(simulate(setting, draws, seed) for setting in SETTINGS)
    means = rows.groupby(["design", "setting", "metric"], sort=False).mean()
    cells = means.apply(lambda row: f"{100 * row['covered']:.1f} ({row['width']:.2f})", axis=1)
    for design in rows["design"].unique():
        table = cells[design].unstack().loc[rows["setting"].unique(), rows["metric"].unique()]
        print(f"\n{design}: coverage in % (mean width)\n{table.fillna('').to_string()}")
    print(f"\nLowest coverage:\n{means['covered'].nsmallest(8).to_string()}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
