"""Labels, groups and batches, from the notes on the samples."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Cohort, Finding, Notes, unlabelled_finding
from genevote.cohort.names import find_name, folded
from genevote.errors import InputError, first_few, unknown

# An experiment file turns an unquoted yes into true.
YAML_BOOLEANS = {"true": ["true", "yes", "on"], "false": ["false", "no", "off"]}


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


def with_labels(
    cohort: Cohort, label: str | None, classes: list[str] | None, positive: str | None
) -> Cohort:
    """The samples that have a label, of the classes that are wanted."""
    cells = note(cohort.note_columns(), "label", label) if label else cohort.labels
    spelled, merges = merged_spellings(cells)
    y = pd.Series(spelled, cohort.X.index, name=label or getattr(cohort.y, "name", None) or "label")
    findings = []
    if merges:
        text = f"Labels that differ only in case or spaces are merged: {first_few(merges)}."
        findings.append(Finding(text, warning=True))
    kept = ~y.map(words.is_missing).to_numpy(dtype=bool)
    if not kept.any():
        raise InputError("No sample has a label. Check label= and the sheet's sample ids.")
    if not kept.all():
        findings.append(unlabelled_finding(y.index[~kept]))
    if classes:
        wanted = y.isin([class_named(name, y[kept]) for name in classes]).to_numpy()
        others = y[kept & ~wanted]
        listed = first_few(others.unique()) or "none"
        findings.append(Finding(f"Left out by classes= ({len(others):,}): {listed}."))
        kept = wanted
    if positive and y[kept].nunique() > 2:
        raise InputError(
            f"positive= needs two classes, and there are {y[kept].nunique()}. Keep two with "
            "classes=[...]."
        )
    chosen = class_named(positive, y[kept]) if positive else cohort.positive
    return replace(cohort, y=y, positive=chosen).of_samples(kept).noting(*findings)


def class_named(name: str, labels: pd.Series) -> str:
    known = {folded(label): label for label in sorted(set(labels))}
    for spelling in YAML_BOOLEANS.get(folded(name), [folded(name)]):
        if spelling in known:
            return known[spelling]
    raise unknown("class", name, known.values())


def read_groups(cells: list[str], samples: pd.Index) -> pd.Series:
    """A sample without a value is a group of its own."""
    spelled, _ = merged_spellings(cells)
    groups = pd.Series(spelled, samples)
    return groups.mask(groups.map(words.is_missing).astype(bool), "(" + samples.map(str) + ")")
