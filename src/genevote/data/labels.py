"""Labels, groups and batches, from the notes on the samples."""

from collections import Counter

import pandas as pd

from genevote.data import vocabulary as words
from genevote.data.cohort import Finding
from genevote.data.matrix import Notes
from genevote.data.names import find_name, folded
from genevote.errors import InputError, first_few, unknown


def note(notes: Notes, key: str, name: str) -> list[str]:
    """The note that a key such as `label=` names."""
    names = list(notes)
    place = find_name(name, names)
    if place is not None:
        cells = notes[names[place]]
        if notes.get(f"{names[place]}__2", cells) != cells:
            raise InputError(f"2 columns or rows are named '{name}', and differ. Rename one.")
        return cells
    if not any(names):
        raise InputError(
            f"{key}={name} names no column or row of the data. Name the file of samples "
            "with sheet=; it may be the same workbook."
        )
    raise unknown(f"{key} column", name, filter(None, names))


def default_label(notes: Notes, candidates: list[str]) -> str | None:
    """The one note that is named like a label, or else the one candidate."""
    named = [name for name in notes if words.means(words.LABEL, name)]
    return next((names[0] for names in (named, candidates) if len(names) == 1), None)


def default_group(notes: Notes) -> str | None:
    """A note that names patients, some of them more than once."""
    for name, cells in notes.items():
        known = [cell for cell in cells if not words.is_missing(cell)]
        if words.means(words.PATIENT, name) and 1 < len(set(known)) < len(known):
            return name
    return None


def merged_spellings(cells: list[str]) -> tuple[list[str], list[str]]:
    """Each cell in its commonest spelling, ignoring case and spaces; and what was merged."""
    counts = Counter(cells)
    common: dict[str, str] = {}
    for spelling in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        common.setdefault(folded(spelling), spelling)
    merges = [
        f"'{cell}' into '{common[folded(cell)]}'" for cell in counts if common[folded(cell)] != cell
    ]
    return [common[folded(cell)] for cell in cells], merges


def read_labels(
    cells: list[str], samples: pd.Index, classes: list[str] | None
) -> tuple[pd.Series, list[Finding]]:
    """The labels of the samples that stay."""
    spelled, merges = merged_spellings(cells)
    labels, findings = pd.Series(spelled, samples), []
    if merges:
        findings.append(
            Finding(
                f"Labels that differ only in case or spaces are merged: {first_few(merges)}.", True
            )
        )
    unlabelled = labels.map(words.is_missing).astype(bool)
    if unlabelled.all():
        raise InputError("No sample has a label. Check label= and the sheet's sample ids.")
    if unlabelled.any():
        text = (
            f"Left out, having no label ({unlabelled.sum():,}): {first_few(samples[unlabelled])}."
        )
        findings.append(Finding(text, warning=True))
    labels = labels[~unlabelled]
    if classes:
        kept = labels.isin([class_named(name, labels) for name in classes])
        findings.append(
            Finding(
                f"Left out by classes= ({(~kept).sum():,}): "
                f"{first_few(labels[~kept].unique()) or 'none'}."
            )
        )
        labels = labels[kept]
    return labels, findings


def class_named(name: str, labels: pd.Series) -> str:
    known = {folded(label): label for label in sorted(set(labels))}
    if folded(name) not in known:
        raise unknown("class", name, known.values())
    return known[folded(name)]


def read_groups(cells: list[str], samples: pd.Index) -> pd.Series:
    """A sample with an empty cell is a group of its own."""
    spelled, _ = merged_spellings(cells)
    own = (f"({sample})" for sample in samples)
    return pd.Series([cell or alone for cell, alone in zip(spelled, own, strict=True)], samples)
