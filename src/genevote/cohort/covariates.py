"""Takes the covariates from a cohort's notes, and refuses those that would spoil a comparison."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.cohort import labels
from genevote.cohort.association import cut_accuracy, lookup_accuracy
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.covariate_values import as_text, coded, levels_of, numbers
from genevote.cohort.names import find_name
from genevote.errors import InputError, first_few

TOPIC = "covariates"
MOST_LEVELS = 20
GAP_CODES = (-9999, -999, -99, -9, 99, 999, 9999)
MOSTLY_NUMBERS = 5  # with so many different numbers, a word among them is no level
# A covariate is the label in other words if it alone tells a class this well, beyond chance.
# Gaps have no biology, so far less is allowed of them.
AS_GOOD_AS_THE_LABEL, TELLING_GAPS, BEYOND_CHANCE = 0.97, 0.8, 0.001


def with_covariates(cohort: Cohort, names: list[str] | None) -> Cohort:
    """Those that are named, or else those that the cohort has."""
    if names:
        notes = cohort.note_columns()
        if cohort.covariates is not None:
            notes |= {str(name): list(cells) for name, cells in cohort.covariates.items()}
        columns = {name: labels.note(notes, "covariates", name) for name in dict.fromkeys(names)}
        cohort = replace(cohort, covariates=pd.DataFrame(columns, cohort.X.index))
    if cohort.covariates is None:
        return cohort
    described = []
    for name, cells in cohort.covariates.items():
        levels = _checked_levels(str(name), cells)
        values, _ = coded(cells, levels)
        if not levels:
            _refuse_gap_codes(str(name), values)
        if cohort.y is not None:
            _refuse_the_label(cohort, str(name), values, is_numeric=not levels)
        gaps = f"; {count:,} missing" if (count := int(np.isnan(values).sum())) else ""
        described.append(f"{name} ({first_few(levels, 6) or 'a number'}{gaps})")
    return cohort.noting(Finding(f"Covariates: {', '.join(described)}.", topic=TOPIC))


def check_covariates_vary(cohort: Cohort) -> None:
    """For a cohort to train on. One of several studies may well lack a covariate."""
    for name, cells in [] if cohort.covariates is None else cohort.covariates.items():
        if len(set(as_text(cells)) - {""}) < 2:
            raise InputError(f"The covariate {name} has one value or none. Leave it out.")


def _checked_levels(name: str, cells: pd.Series) -> list[str]:
    levels = levels_of(cells)
    is_word = np.isnan(numbers(levels))
    if (~is_word).sum() > max(MOSTLY_NUMBERS, is_word.sum()):
        raise InputError(
            f"The covariate {name} is a number, but it also holds "
            f"{first_few(repr(level) for level in np.array(levels, dtype=object)[is_word])}. "
            "Write those as numbers, or empty the cells."
        )
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"The covariate {name} has {len(levels):,} different values that are no numbers, such "
            f"as {first_few(levels, 3)}, and {MOST_LEVELS} is the most. Merge some of them."
        )
    return levels


def _refuse_gap_codes(name: str, values: Floats) -> None:
    is_code = np.isin(values, GAP_CODES)
    others = values[~is_code & ~np.isnan(values)]
    if not is_code.any() or not len(others):
        return
    codes, low, high = np.unique(values[is_code]), others.min(), others.max()
    if len(apart := codes[np.abs(codes - np.clip(codes, low, high)) > (high - low) / 2]):
        raise InputError(
            f"The covariate {name} runs from {low:g} to {high:g}, but also holds "
            f"{first_few(f'{code:g}' for code in apart)}, which looks like a code for a gap. Empty "
            "those cells."
        )


def _refuse_the_label(cohort: Cohort, name: str, values: Floats, *, is_numeric: bool) -> None:
    if find_name(name, [str(getattr(cohort.y, "name", ""))]) is not None:
        raise InputError(f"The covariate {name} is the label. Leave it out of covariates=.")
    known = ~np.isnan(values)
    for code, label in enumerate(cohort.classes):
        in_class = cohort.codes == code
        if _tells(known * 1.0, in_class, TELLING_GAPS, is_numeric=False):
            cause = f"its gaps alone tell '{label}' from the rest"
        elif _tells(values[known], in_class[known], AS_GOOD_AS_THE_LABEL, is_numeric=is_numeric):
            cause = f"it alone tells '{label}' from the rest nearly without fail"
        else:
            continue
        raise InputError(
            f"The covariate {name} is the label in other words: {cause}, so no gene could add "
            "to it. Leave it out of covariates=."
        )


def _tells(values: Floats, in_class: Mask, accuracy: float, *, is_numeric: bool) -> bool:
    distinct, categories = np.unique(values, return_inverse=True)
    if min(in_class.sum(), (~in_class).sum(), len(distinct)) < 2:
        return False
    results = [cut_accuracy(values, in_class)] if is_numeric else []
    if len(distinct) <= MOST_LEVELS:  # a number may be a code, whose order means nothing
        results.append(lookup_accuracy(categories, in_class))
    return any(found >= accuracy and p < BEYOND_CHANCE for found, p in results)
