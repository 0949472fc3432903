"""Things besides biology that give the label away: batch, depth, gaps, and copies of the label."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import scipy

from genevote.arrays import Floats, Mask
from genevote.cohort import labels
from genevote.cohort import vocabulary as words
from genevote.cohort.association import cut_accuracy, explained_variance, lookup_accuracy
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.gap_codes import gap_codes
from genevote.cohort.names import find_name, folded
from genevote.cohort.transform import FEWEST_GENES_FOR_A_LIBRARY, HIGHEST_LOG
from genevote.errors import InputError, first_few, unknown

TOPIC = "confounders"
# One thing gives a class away if it alone has this balanced accuracy, far beyond chance.
PLAIN, BEYOND_CHANCE = 0.75, 0.001
NOTICEABLE, SIGNIFICANT = 0.65, 0.01  # enough for a warning
# Depth moves nearly every gene the same way, and by a fifth or more. Biology does not.
NEARLY_EVERY_GENE, LEAST_LOG2_DEPTH = 0.85, np.log2(1.2)
# Logs hide whether they were normalised, and a short panel of them may well move as a whole.
FEWEST_LOGGED_GENES = 100
GENES_TO_JUDGE = 2000
# A gene's gaps are its detection limit at work, unless they follow the label almost exactly.
GAPS_FOLLOW_THE_LABEL = 0.75
# The share of a column's variance that the label explains: in a code with a few errors, in the
# best real markers, such as XIST for sex, and beyond what any measurement allows.
CODED_COPY, BEST_MARKER, NOISY_COPY = 0.75, 0.99, 0.999
SURE_COPY_SAMPLES = 12  # with fewer, one of many sparse genes could match the label by chance


@dataclass(frozen=True)
class Confounder:
    name: str  # for accept_confounders=
    subject: str
    evidence: str
    remedy: str


def with_confounders(cohort: Cohort, batch: str | None, accepted: list[str] | None) -> Cohort:
    """Note each one. Unless the user has accepted it, its finding stops a run."""
    cohort = replace(
        cohort, batch=batch or cohort.batch, accepted=(*cohort.accepted, *(accepted or []))
    )
    batches = _batch_columns(cohort)
    for name in accepted or []:
        known = ["depth", "missing", *batches, *cohort.X.columns]
        if find_name(name, known) is None:
            raise unknown("confounder", name, known)
    if not _has_classes(cohort):
        return cohort
    codes = gap_codes(cohort.raw)
    measured = np.where(np.isin(cohort.raw, codes), np.nan, cohort.raw) if codes else cohort.raw
    found = [*_depth(cohort, measured), *_gaps(cohort, measured, codes), *_near_copies(cohort)]
    for name, cells in batches.items():
        found += _batch(cohort, name, cells)
    return cohort.noting(*(_finding(cohort, item) for item in found))


def without_label_copies(cohort: Cohort) -> Cohort:
    """Drop the columns that the label alone decides."""
    if not _has_classes(cohort) or len(cohort.X) < SURE_COPY_SAMPLES:
        return cohort
    copies = cohort.X.columns[explained_variance(cohort.raw, cohort.codes) > 1 - 1e-9]
    if len(copies) == cohort.X.shape[1]:
        raise InputError("Every gene is a copy of the label. Check dataset= and label=.")
    if not len(copies):
        return cohort
    text = f"These are copies of the label, not genes, and are left out: {first_few(copies)}."
    return replace(cohort, X=cohort.X.drop(columns=copies)).noting(Finding(text, warning=True))


def _has_classes(cohort: Cohort) -> bool:
    return 2 <= len(cohort.classes) <= len(cohort.X) / 2


def _finding(cohort: Cohort, item: Confounder | Finding) -> Finding:
    if isinstance(item, Finding):
        return replace(item, topic=TOPIC)
    text = f"{item.subject} is confounded with the label: {item.evidence}."
    if folded(item.name) in map(folded, cohort.accepted):
        caveat = f"{text} This was accepted, so the scores may not reflect biology."
        return Finding(caveat, warning=True, topic=TOPIC, is_caveat=True)
    advice = f"{item.remedy}, or go on with 'accept_confounders=[{item.name}]'."
    return Finding(f"{text} {advice}", warning=True, topic=TOPIC, stops_a_run=True)


def _best_told_class(
    cohort: Cohort, measure: Callable[[Mask], tuple[float, float]]
) -> tuple[float, float, int]:
    """The best balanced accuracy for one class against the rest, its p-value, and that class."""
    codes = [1] if len(cohort.classes) == 2 else range(len(cohort.classes))
    results = [
        (*measure(in_class), code)
        for code in codes
        if 1 < (in_class := cohort.codes == code).sum() < len(in_class) - 1
    ]
    corrected = [(accuracy, p * len(codes), code) for accuracy, p, code in results]
    return max(corrected, key=lambda r: (r[1] < BEYOND_CHANCE, r[0]), default=(0.5, 1.0, 0))


def _alone(cohort: Cohort, accuracy: float, code: int) -> str:
    return f"it alone tells '{cohort.classes[code]}' from the rest at {accuracy:.0%}"


def _batch_columns(cohort: Cohort) -> dict[str, list[str]]:
    notes = cohort.note_columns()
    columns = {name: cells for name, cells in notes.items() if words.means(words.BATCH, name)}
    if cohort.batch:
        columns = {n: c for n, c in columns.items() if find_name(cohort.batch, [n]) is None}
        columns[cohort.batch] = labels.note(notes, "batch", cohort.batch)
    label = str(getattr(cohort.y, "name", ""))
    return {name: cells for name, cells in columns.items() if find_name(label, [name]) is None}


def _batch(cohort: Cohort, name: str, cells: list[str]) -> Iterator[Confounder | Finding]:
    batches, names = pd.factorize(pd.Series(cells).map(folded))
    if not 1 < len(names) < len(cells):
        return
    accuracy, p_value, code = _best_told_class(cohort, partial(lookup_accuracy, batches))
    subject, evidence = f"The batch '{name}'", _alone(cohort, accuracy, code)
    remedy = f"Test on unseen batches with cv.split={name}"
    if accuracy < NOTICEABLE or p_value > SIGNIFICANT:
        yield Finding(f"The classes are spread over the {len(names)} batches of '{name}'.")
    elif _is_never_split(cohort, batches):
        yield Finding(f"{subject} goes with the label, but no batch is in training and test.")
    elif accuracy < PLAIN or p_value > BEYOND_CHANCE:
        yield Finding(f"{subject} goes with the label: {evidence}. {remedy}.", warning=True)
    else:
        yield Confounder(name, subject, evidence, remedy)


def _is_never_split(cohort: Cohort, batches: np.ndarray) -> bool:
    splits = [cohort.units] if cohort.folds is None else [cohort.units, cohort.folds.to_numpy()]
    return any(pd.Series(side).groupby(batches).nunique().max() == 1 for side in splits)


def _depth(cohort: Cohort, measured: Floats) -> Iterator[Confounder]:
    """Depth is judged by the usual gene, as a few strong markers can move a sample's total."""
    logs = _expressed_logs(measured)
    if logs is None:
        return
    deviations = logs - logs.mean()
    depth = deviations.median(axis=1).fillna(0).to_numpy()

    def measure(in_class: Mask) -> tuple[float, float]:
        shifts = (logs[in_class].mean() - logs[~in_class].mean()).dropna()
        agree = max((shifts > 0).mean(), (shifts < 0).mean())
        is_depth = agree >= NEARLY_EVERY_GENE and abs(shifts.median()) >= LEAST_LOG2_DEPTH
        return cut_accuracy(depth, in_class) if is_depth else (0.5, 1.0)

    accuracy, p_value, code = _best_told_class(cohort, measure)
    if accuracy >= PLAIN and p_value < BEYOND_CHANCE:
        in_class = cohort.codes == code
        ratio = 2 ** abs(np.median(depth[in_class]) - np.median(depth[~in_class]))
        yield Confounder(
            "depth",
            "Depth, or a sample's overall level,",
            f"it differs {ratio:.1f}-fold, and {_alone(cohort, accuracy, code)}",
            "Normalising leaves its traces in faint genes. Unless the genes were chosen to move "
            "together, bring the samples to one depth",
        )


def _expressed_logs(raw: Floats) -> pd.DataFrame | None:
    """The logs of some genes that show depth, or `None` if the table cannot show it."""
    values = pd.DataFrame(raw[:, :: 1 + raw.shape[1] // GENES_TO_JUDGE])
    is_linear = values.max().max() > HIGHEST_LOG
    if raw.shape[1] < (FEWEST_GENES_FOR_A_LIBRARY if is_linear else FEWEST_LOGGED_GENES):
        return None
    expressed = values.loc[:, values.mean() >= values.mean().median()]
    return np.log2(1 + expressed.clip(lower=0)) if is_linear else expressed


def _gaps(cohort: Cohort, measured: Floats, codes: list[float]) -> Iterator[Confounder | Finding]:
    """Filled gaps all get one value, which a model can see."""
    written = " or ".join(f"{code:g}" for code in codes)
    if codes:
        text = f"{written} stands apart from all other values. If it marks gaps, leave them empty."
        yield Finding(text, warning=True)
    gaps = np.isnan(measured)
    if not gaps.any():
        return
    confounder = partial(
        Confounder,
        "missing",
        f"The pattern of the value {written}" if codes else "The pattern of missing values",
        remedy="Keep only the genes that were measured in every class",
    )
    accuracy, p_value, code = _best_told_class(cohort, partial(cut_accuracy, gaps.mean(axis=1)))
    if accuracy >= PLAIN and p_value < BEYOND_CHANCE:
        yield confounder(_alone(cohort, accuracy, code))
        return
    gappy = np.flatnonzero(gaps.any(axis=0))
    for code, name in enumerate(cohort.classes):
        in_class = cohort.codes == code
        inside, outside = gaps[in_class][:, gappy], gaps[~in_class][:, gappy]
        chance = scipy.stats.hypergeom(len(gaps), gaps[:, gappy].sum(axis=0), in_class.sum())
        follows = inside.mean(axis=0) - outside.mean(axis=0) >= GAPS_FOLLOW_THE_LABEL
        follows &= chance.sf(inside.sum(axis=0) - 1) * len(gappy) < BEYOND_CHANCE
        if follows.any():
            genes = first_few(cohort.X.columns[gappy[follows]])
            yield confounder(f"the values of {genes} are missing in '{name}', and hardly elsewhere")
            return


def _near_copies(cohort: Cohort) -> Iterator[Confounder | Finding]:
    if len(cohort.X) < SURE_COPY_SAMPLES:
        return
    explained, markers = explained_variance(cohort.raw, cohort.codes), []
    for gene in np.flatnonzero(explained > CODED_COPY):
        levels, name = len(np.unique(cohort.raw[:, gene])), cohort.X.columns[gene]
        if explained[gene] > NOISY_COPY or levels <= len(cohort.classes) + 1:
            yield Confounder(
                name,
                f"The gene '{name}'",
                f"the label explains {explained[gene]:.2%} of its variance, as in a copy",
                f"If it is no measurement, leave it out with 'ignore=[{name}]'",
            )
        elif explained[gene] > BEST_MARKER:
            markers.append(name)
    if markers:
        yield Finding(
            f"These genes may be copies of the label: {first_few(markers)}. If they are not "
            "measurements, leave them out with ignore=[...].",
            warning=True,
        )
