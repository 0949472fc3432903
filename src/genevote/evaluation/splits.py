"""Stratified folds that never part a group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.arms.folds import Splitter
from genevote.arrays import Ints
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.samples import Metadata, Samples
from genevote.errors import InputError, first_few
from genevote.evaluation.settings import CrossValidation

FEWEST_PER_CLASS = 3  # one to test, and two so that the inner loop can still split
MOST_INNER_STUDY_FOLDS = 10  # more studies share folds, or a search would take too long


@dataclass(frozen=True)
class Split:
    """An outer fold. The final fit is a split too: all samples train, and none is tested."""

    repeat: int
    fold: int
    train: Ints
    test: Ints

    @property
    def is_final(self) -> bool:
        return len(self.test) == 0

    def seed(self, run_seed: int) -> int:
        return derived_seed(run_seed, self.repeat, self.fold, self.is_final, 1)


def derived_seed(*parts: int) -> int:
    return int(np.random.SeedSequence([int(part) for part in parts]).generate_state(1)[0] >> 1)


def independent_counts(codes: Ints, units: Ints, n_classes: int = 0) -> Ints:
    """For each class, the number of groups that hold a sample of it."""
    return np.bincount(
        np.unique(np.column_stack([codes, units]), axis=0)[:, 0], minlength=n_classes
    )


def stratified_folds(codes: Ints, units: Ints, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """At most `n_folds` folds: no more than the smallest class has independent samples."""
    n_folds = min(n_folds, independent_counts(codes, units).min())
    # Coded by first appearance, so that the classes' names do not move the folds.
    strata = np.unique(codes, return_index=True)[1][codes]
    if len(np.unique(units)) == len(units):
        return _dealt(strata, n_folds, seed)
    from sklearn.model_selection import StratifiedGroupKFold

    splitter = StratifiedGroupKFold(n_folds, shuffle=True, random_state=seed)
    return [fold for fold in splitter.split(strata, strata, units) if len(fold[1])]


def _dealt(strata: Ints, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """The folds of `StratifiedKFold`, whose import would be a third of a small `auto` run."""
    rng, folds = np.random.RandomState(seed), np.empty(len(strata), dtype=int)
    in_turn = np.arange(len(strata)) % n_folds
    for stratum in np.unique(strata):
        folds[strata == stratum] = rng.permutation(np.sort(in_turn[np.sort(strata) == stratum]))
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(n_folds)]


def inner_folds(codes: Ints, units: Ints, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Folds that can train on every class. Groups of mixed classes can leave one that cannot."""
    folds = stratified_folds(codes, units, n_folds, seed)
    usable = [fold for fold in folds if len(np.unique(codes[fold[0]])) == codes.max() + 1]
    if not usable:
        raise InputError("The groups are too few to keep every class in an inner training fold.")
    return usable


def inner_splitter(usual_folds: int, seed: int) -> Splitter:
    def split(samples: Samples, n_folds: int | None) -> list[tuple[Ints, Ints]]:
        n_folds = usual_folds if n_folds is None else n_folds
        if folds := _study_folds(samples):
            return folds
        return inner_folds(samples.codes, samples.metadata.patients, n_folds, seed)

    return split


def _study_folds(samples: Samples) -> list[tuple[Ints, Ints]]:
    """Each study left out in turn, as the search should favour what holds in another one."""
    studies = np.unique(samples.metadata.studies, return_inverse=True)[1] % MOST_INNER_STUDY_FOLDS
    folds = _leaving_out(studies, samples.metadata.patients)
    n_classes = samples.codes.max() + 1
    usable = [fold for fold in folds if len(np.unique(samples.codes[fold[0]])) == n_classes]
    return usable if len(usable) > 1 else []


def _leaving_out(studies: Ints, patients: Ints) -> list[tuple[Ints, Ints]]:
    tests = [np.flatnonzero(studies == study) for study in np.unique(studies)]
    return [(np.flatnonzero(~np.isin(patients, patients[test])), test) for test in tests]


def outer_splits(cohort: Cohort, cv: CrossValidation, seed: int) -> list[Split]:
    """The outer folds, or the reason why this cohort cannot have any."""
    _check_classes(cohort)
    if cohort.folds is not None:
        repeats = [_given_folds(cohort.folds, cohort.samples.metadata)]
    else:
        seeds = [derived_seed(seed, repeat) for repeat in range(cv.repeats)]
        repeats = [stratified_folds(cohort.codes, cohort.units, cv.folds, s) for s in seeds]
    splits = [
        Split(repeat, fold, train, test)
        for repeat, folds in enumerate(repeats)
        for fold, (train, test) in enumerate(folds)
    ]
    remedy = "Raise cv.folds" if cohort.folds is None else "Use other studies or another cv.split"
    for split in splits:
        counts = _training_counts(cohort, split)
        if counts.min() < FEWEST_PER_CLASS - 1:
            raise InputError(
                f"A fold leaves {counts.min()} independent training samples of class "
                f"'{cohort.classes[counts.argmin()]}', and two are needed. {remedy}, add "
                "samples, or leave the class out with classes=[...]."
            )
    return splits


def final_split(n_samples: int) -> Split:
    return Split(0, 0, np.arange(n_samples), np.arange(0))


def split_findings(cohort: Cohort, cv: CrossValidation, splits: list[Split]) -> list[Finding]:
    counts = independent_counts(cohort.codes, cohort.units)
    cause = f"class '{cohort.classes[counts.argmin()]}' has {counts.min()} independent samples"
    inner = min(_training_counts(cohort, split).min() for split in splits)
    findings = []
    if cohort.folds is not None:
        order = first_few(sorted(set(cohort.folds)), 12)
        findings.append(
            Finding(f"The folds leave out each '{cohort.folds.name}' in turn: {order}.")
        )
        if any(len(split.train) + len(split.test) < len(cohort.X) for split in splits):
            text = "Some groups span these folds. No sample trains while its group is tested."
            findings.append(Finding(text, warning=True))
    elif counts.min() < cv.folds:
        findings.append(Finding(f"Outer folds shrink from {cv.folds} to {counts.min()}: {cause}."))
    if inner < cv.inner_folds and cohort.folds is None:
        findings.append(Finding(f"Inner folds shrink from {cv.inner_folds} to {inner}: {cause}."))
    return findings


def _given_folds(folds: pd.Series, metadata: Metadata) -> list[tuple[Ints, Ints]]:
    if (folds == "").any():
        lacking = first_few(folds.index[folds == ""])
        raise InputError(f"cv.split={folds.name} is empty for {lacking}. Fill it in.")
    if folds.nunique() < 2:
        raise InputError(f"cv.split={folds.name} has one value only, and needs two or more.")
    return _leaving_out(metadata.studies, metadata.patients)


def _training_counts(cohort: Cohort, split: Split) -> Ints:
    train = split.train
    return independent_counts(cohort.codes[train], cohort.units[train], len(cohort.classes))


def _check_classes(cohort: Cohort) -> None:
    if cohort.y is None:
        raise InputError(
            "The samples have no labels. Name them with label=, or give a sheet=. "
            "`genevote check` lists the columns."
        )
    if len(cohort.classes) < 2:
        raise InputError(
            f"All samples are of one class, '{cohort.classes[0]}', and two or more are needed. "
            "Check label= and classes=."
        )
    counts = independent_counts(cohort.codes, cohort.units)
    rare = [
        f"'{name}' has {count}"
        for name, count in zip(cohort.classes, counts, strict=True)
        if count < FEWEST_PER_CLASS
    ]
    if rare:
        raise InputError(
            f"Each class needs at least {FEWEST_PER_CLASS} independent samples, but "
            f"{first_few(rare)}. Add samples, or name the classes to keep with classes=[...]."
        )
