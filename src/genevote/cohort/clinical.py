"""Numeric columns that are not genes, by their names, their values and their place."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import fdtrc, fdtri

from genevote.arrays import Ints, Mask
from genevote.cohort.association import explained_variance
from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.names import as_typed, find_name
from genevote.cohort.naming import Name, judge_names
from genevote.cohort.value_traits import ValueTraits
from genevote.errors import InputError, first_few, unknown

# The share of the genes that may have a trait, if it is to mark a column as no gene. Clinical
# columns usually stand beside the genes, so less is asked there.
RARE_IN_THE_MIDST, RARE_AT_AN_EDGE = 0.0, 0.05
# An oddly named column is in doubt if its F statistic is this many times the best gene's. Where
# genes tell the label too, it may just be the best of them, so more is asked.
ABOVE_NOISE, ABOVE_MARKERS = 1.25, 3.0
BEYOND_CHANCE = 0.001
GENES_TO_RANK = 1000  # the best by their values, among which the best by its ranks is sought
FEWEST_A_CLASS = 6  # on average; with fewer samples, anything can stand out


def without_clinical_columns(cohort: Cohort, asked: list[str] | None) -> Cohort:
    """Move them to the notes, or refuse where the table leaves it open. `asked` is `genes=`."""
    names = cohort.X.columns.tolist()
    certain = cohort.X.columns.isin(cohort.checked_genes)
    in_range, named = _named_genes(names, asked) if asked else (np.ones_like(certain), certain)
    certain = certain | named
    is_note = ~in_range
    if not certain.all():
        clinical, doubtful = _judge(cohort, in_range, certain, is_answered=bool(asked))
        is_note |= clinical
        if doubtful.any():
            raise _question(cohort.X.columns[~is_note], cohort.X.columns[doubtful])
    if is_note.all():
        raise InputError(
            f"No column looks like a gene: {first_few(names)}. Name the genes with "
            "genes=FIRST:LAST."
        )
    cohort = as_notes(cohort, cohort.X.columns[is_note].tolist())
    return replace(cohort, checked_genes=frozenset(cohort.X.columns))


def as_notes(cohort: Cohort, columns: list[str]) -> Cohort:
    """The cohort with these columns of its matrix among its notes."""
    if not columns:
        return cohort
    earlier = pd.DataFrame(index=cohort.X.index) if cohort.notes is None else cohort.notes
    moved = cohort.X[[name for name in columns if name not in earlier]].astype(object)
    notes = pd.concat([earlier, moved.where(moved.notna(), None).map(as_typed)], axis=1)
    listed = first_few((f"'{name}'" for name in columns), 12)
    return replace(cohort, X=cohort.X.drop(columns=columns), notes=notes).noting(
        Finding(f"Not genes: {listed}.")
    )


def _judge(
    cohort: Cohort, in_range: Mask, certain: Mask, *, is_answered: bool
) -> tuple[Mask, Mask]:
    """The columns that are surely clinical, and those in doubt."""
    verdicts = np.where(certain, Name.GENE, judge_names(cohort.X.columns.tolist()))
    well_named = in_range & (verdicts <= Name.LIKELY)
    traits = ValueTraits(cohort.raw, np.flatnonzero(well_named))
    suspects = np.flatnonzero(in_range & ~well_named)
    clinical = np.zeros_like(in_range)
    clinical[suspects] = traits.unlike_genes(suspects, RARE_IN_THE_MIDST)
    if is_answered:  # inside genes=, only name and values together set a column aside
        return clinical, np.zeros_like(clinical)

    clinical |= verdicts == Name.CLINICAL
    impossible = traits.impossible() & ~certain
    misfit = impossible | (traits.rounded_otherwise() & ~certain)
    # Where few names are known, the likely ones are all that shows where the genes start.
    surest = Name.GENE if (verdicts == Name.GENE).sum() > well_named.sum() / 2 else Name.LIKELY
    for edge in _edges((verdicts > surest) | misfit):
        clinical[edge] |= misfit[edge] | (verdicts[edge] == Name.WORD)
        odd = edge[~well_named[edge]]
        clinical[odd] |= traits.unlike_genes(odd, RARE_AT_AN_EDGE)
        if clinical[edge].any():  # what stands outside a clinical column belongs to its block
            clinical[edge[: np.flatnonzero(clinical[edge])[-1]]] = True
    sound = well_named & ~misfit & ~clinical
    is_code = traits.yes_or_no() & ~certain
    for edge in _edges(is_code | ~sound):  # a mutation's status goes by its gene's name
        sound[edge] &= ~is_code[edge]
    return clinical, ~clinical & (impossible | _stands_out(cohort, ~sound & ~clinical, sound))


def _edges(unlike_genes: Mask) -> list[Ints]:
    """The columns before the first gene, and those after the last, each from the outside in."""
    genes = np.flatnonzero(~unlike_genes)
    if not len(genes):
        return []
    return [np.arange(genes[0]), np.arange(len(unlike_genes) - 1, genes[-1], -1)]


def _stands_out(cohort: Cohort, odd: Mask, genes: Mask) -> Mask:
    """Odd columns that tell the label better than any gene: the score would rest on them."""
    n_classes, n_samples = len(cohort.classes), len(cohort.X)
    if not odd.any() or not genes.any() or not 2 <= n_classes <= n_samples / FEWEST_A_CLASS:
        return np.zeros_like(odd)
    explained = explained_variance(cohort.raw, cohort.codes)
    ranked = np.union1d(np.argsort(-explained * genes)[:GENES_TO_RANK], np.flatnonzero(odd))
    explained = np.zeros_like(explained)
    explained[ranked] = explained_variance(cohort.X.iloc[:, ranked].rank().to_numpy(), cohort.codes)
    f = explained / np.maximum(1 - explained, 1e-9) * (n_samples - n_classes) / (n_classes - 1)
    degrees, best = (n_classes - 1, n_samples - n_classes), f[genes].max()
    has_markers = fdtrc(*degrees, best) * genes.sum() < BEYOND_CHANCE
    least = best * (ABOVE_MARKERS if has_markers else ABOVE_NOISE)
    return odd & (f > max(least, fdtri(*degrees, 1 - BEYOND_CHANCE)))


def _question(kept: pd.Index, doubtful: pd.Index) -> InputError:
    listed = ",".join(doubtful[:12])
    return InputError(
        f"It is unclear whether these are genes or clinical data: {first_few(doubtful, 12)}. They "
        "are unlike the other genes in name or values, and could decide the score. Leave them out "
        f"with 'ignore=[{listed}]', or if they are genes, add 'genes=[{kept[0]}:{kept[-1]}]'."
    )


def _named_genes(names: list[str], asked: list[str]) -> tuple[Mask, Mask]:
    """All that `genes=` covers, and those that it names one by one."""
    covered, named = np.zeros(len(names), dtype=bool), np.zeros(len(names), dtype=bool)
    for entry in asked:
        ends = _ends(entry, names)
        covered[min(ends) : max(ends) + 1] = True
        named[ends] = True
    return covered, named


def _ends(entry: str, names: list[str]) -> list[int]:
    """The place of a name, or those of FIRST:LAST. A name may hold a colon itself."""
    colons = [place for place, sign in enumerate(entry) if sign == ":"]
    for parts in [[entry], *([entry[:colon], entry[colon + 1 :]] for colon in colons)]:
        places = [place for part in parts if (place := find_name(part, names)) is not None]
        if len(places) == len(parts):
            return places
    lacking = next(part for part in [*entry.split(":"), entry] if find_name(part, names) is None)
    raise unknown("name in genes=", lacking, names)
