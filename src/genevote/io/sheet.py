"""Joins a sample sheet to the samples by position, and an annotation table to the genes."""

import re
from collections import Counter

import pandas as pd

from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Finding, Notes
from genevote.cohort.gene_names import ensembl_stem, r_name
from genevote.cohort.names import bare_id, folded
from genevote.errors import InputError, first_few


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


def gene_annotation(notes: Notes, genes: list[str]) -> pd.DataFrame:
    """The `symbol` and `description` among these notes, which are in the order of the genes."""
    columns = {}
    for title, pattern in (("symbol", words.SYMBOL), ("description", words.DESCRIPTION)):
        if name := next((name for name in notes if words.means(pattern, name)), None):
            columns[title] = notes[name]
    return pd.DataFrame(columns, index=genes)


def join_annotation(table: Notes, genes: list[str]) -> tuple[Notes, Finding]:
    spell = _as_r_has_it if _is_from_r(genes) else ensembl_stem
    stems = [spell(gene) for gene in genes]
    wanted = set(stems)
    matches = Counter({n: len(wanted & set(map(spell, c))) for n, c in table.items()})
    key, count = matches.most_common(1)[0]
    if count == 0:
        raise InputError(f"The annotation has none of the gene ids, such as {first_few(genes, 3)}.")
    others = {name: cells for name, cells in table.items() if name != key}
    if len(others) == 1 and not words.means(words.DESCRIPTION, next(iter(others))):
        others = {"symbol": next(iter(others.values()))}
    others = _symbols(others) | others
    if not any(words.means(kind, n) for n in others for kind in (words.SYMBOL, words.DESCRIPTION)):
        raise InputError(
            f"Name the annotation's column of symbols 'symbol'. It has: {first_few(table, 12)}."
        )
    row_of = {spell(gene): row for row, gene in reversed(list(enumerate(table[key])))}
    joined = {n: [c[row_of[g]] if g in row_of else "" for g in stems] for n, c in others.items()}
    return joined, Finding(f"The annotation covers {count:,} of the {len(wanted):,} gene ids.")


def _is_from_r(genes: list[str]) -> bool:
    """Whether each is a name that R would leave as it is, as X1007_s_at and HLA.A are."""
    return all(r_name(gene) == gene for gene in genes)


def _as_r_has_it(gene: str) -> str:
    return r_name(ensembl_stem(gene))


def _symbols(table: Notes) -> Notes:
    """Xena's probe maps call them `gene`, and Affymetrix has `NM_000546 // TP53 // …`."""
    if any(words.means(words.SYMBOL, name) for name in table):
        return {}
    columns = {folded(name): cells for name, cells in table.items()}
    if "gene_assignment" in columns:
        found = (re.findall(r"(?:^|///)[^/]*// ([^/ ]+) //", c) for c in columns["gene_assignment"])
        return {"symbol": [" /// ".join(dict.fromkeys(symbols)) for symbols in found]}
    if "gene" in columns:
        return {"symbol": [cell.replace(",", " /// ") for cell in columns["gene"]]}
    return {}
