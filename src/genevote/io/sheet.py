"""Joins a sample sheet to the samples, and an annotation table to the genes."""

from collections import Counter
from collections.abc import Callable

import pandas as pd

from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Finding, Notes
from genevote.cohort.gene_names import ensembl_stem
from genevote.cohort.names import bare_id, find_name, folded
from genevote.errors import InputError, first_few

Spelling = Callable[[str], str]


def join_by_position(sheet: Notes, samples: list[str]) -> Finding:
    """Check that the sheet can stand beside the samples as it is."""
    first = next(iter(sheet.values()))
    if len(first) != len(samples):
        raise InputError(
            f"The sheet has {len(first):,} samples, but the matrix has {len(samples):,}."
        )
    for name, cells in sheet.items():
        _refuse_another_order(name, cells, samples)
    pairs = first_few((f"{a} with {b}" for a, b in zip(samples, first, strict=True)), 3)
    return Finding(f"The sheet is joined by position: {pairs}.")


def _refuse_another_order(name: str, cells: list[str], samples: list[str]) -> None:
    """A column that holds most of the samples' ids shows where each row belongs."""
    ids, wanted = list(map(bare_id, cells)), list(map(bare_id, samples))
    shared = set(ids) & set(wanted)
    # Small whole numbers are shared by chance, as with a rank or an age.
    by_chance = all(map(str.isdigit, shared)) and not words.means(words.SAMPLE_ID, name)
    if len(shared) <= len(samples) / 2 or (by_chance and len(shared) < len(samples)):
        return
    for row, (given, expected) in enumerate(zip(ids, wanted, strict=True)):
        if given != expected and given in shared:
            raise InputError(
                f"join=position would give '{samples[row]}' the sheet's row for '{cells[row]}': "
                "the sheet has the same ids in another order. Leave out join=, to join by id."
            )


def join_by_id(
    sheet: Notes, samples: list[str] | None, id_column: str | None
) -> tuple[Notes, str, list[Finding]]:
    """The sheet in the order of the samples, and the name of its id column."""
    if samples is None:
        raise InputError(
            "The matrix has no sample ids to match with the sheet's. Name their column with id=, "
            "or if the two are in the same order, add join=position."
        )
    # Ids are matched as strictly as finds most of them, and never so loosely that two become one.
    spellings: list[Spelling] = [str, folded, bare_id]
    spellings = [s for s in spellings if len(set(map(s, samples))) == len(set(samples))]
    spell = max(spellings, key=lambda s: max(_shared(ids, samples, s) for ids in sheet.values()))
    key = _id_column(sheet, samples, id_column, spell)
    rows: dict[str, tuple[str, ...]] = {}
    wanted = set(map(spell, samples))
    for sample, row in zip(map(spell, sheet[key]), zip(*sheet.values(), strict=True), strict=True):
        if sample in wanted and rows.setdefault(sample, row) != row:
            raise InputError(f"The sheet has different rows for the sample '{sample}'. Keep one.")
    joined = zip(*(rows.get(spell(sample), ("",) * len(sheet)) for sample in samples), strict=True)
    findings = [
        Finding(
            f"The sheet is joined by its column '{key}'."
            if key
            else "The sheet is joined by its first column."
        )
    ]
    if lacking := [sample for sample in samples if spell(sample) not in rows]:
        text = (
            f"The sheet lacks {len(lacking):,} of the {len(samples):,} samples: "
            f"{first_few(lacking, 10)}."
        )
        findings.append(Finding(text, warning=True))
    return dict(zip(sheet, map(list, joined), strict=True)), key, findings


def _shared(ids: list[str], samples: list[str], spell: Spelling) -> int:
    return len(set(map(spell, ids)) & set(map(spell, samples)))


def _id_column(sheet: Notes, samples: list[str], wanted: str | None, spell: Spelling) -> str:
    names = list(sheet)
    if wanted and (place := find_name(wanted, names)) is not None:
        names = [names[place]]

    def merit(name: str) -> tuple[int, bool, bool]:
        is_id = any(words.means(kind, name) for kind in (words.SAMPLE_ID, words.PATIENT))
        return (
            _shared(sheet[name], samples, spell),
            bool(name) and is_id,
            words.means(words.SAMPLE, name),
        )

    best = max(names, key=merit)
    if merit(best)[0] == 0:
        raise InputError(
            f"No sample id of the matrix ({first_few(samples, 3)}) is in the sheet, whose first "
            f"column has {first_few(sheet[names[0]], 3)}. Make the ids agree, or if the two are in "
            "the same order, add join=position."
        )
    rivals = [n for n in names if merit(n) == merit(best) and sheet[n] != sheet[best]]
    if rivals:
        raise InputError(
            f"The sheet's '{best}' and '{rivals[0]}' both hold the sample ids. Name one with id=."
        )
    return best


def gene_annotation(notes: Notes, genes: list[str]) -> pd.DataFrame:
    """The `symbol` and `description` among these notes, which are in the order of the genes."""
    columns = {}
    for title, pattern in (("symbol", words.SYMBOL), ("description", words.DESCRIPTION)):
        if name := next((name for name in notes if words.means(pattern, name)), None):
            columns[title] = notes[name]
    return pd.DataFrame(columns, index=genes)


def join_annotation(table: Notes, genes: list[str]) -> tuple[Notes, Finding]:
    stems = [ensembl_stem(gene) for gene in genes]
    wanted = set(stems)
    matches = Counter({n: len(wanted & set(map(ensembl_stem, c))) for n, c in table.items()})
    key, count = matches.most_common(1)[0]
    if count == 0:
        raise InputError(f"The annotation has none of the gene ids, such as {first_few(genes, 3)}.")
    others = {name: cells for name, cells in table.items() if name != key}
    if len(others) == 1 and not words.means(words.DESCRIPTION, next(iter(others))):
        others = {"symbol": next(iter(others.values()))}
    if not any(words.means(kind, n) for n in others for kind in (words.SYMBOL, words.DESCRIPTION)):
        raise InputError(
            f"Name the annotation's column of symbols 'symbol'. It has: {first_few(table, 12)}."
        )
    row_of = {ensembl_stem(gene): row for row, gene in reversed(list(enumerate(table[key])))}
    joined = {n: [c[row_of[g]] if g in row_of else "" for g in stems] for n, c in others.items()}
    return joined, Finding(f"The annotation covers {count:,} of the {len(wanted):,} gene ids.")
