"""Which human gene a name stands for: a symbol, an old symbol, an Ensembl or an Entrez id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.gene_ids import approved_symbols, human_genes
from genevote.cohort.gene_names import bare_symbol, comparable
from genevote.errors import InputError

SHORTEST_ALIAS = 4  # shorter ones are more often something else: ER, PSA, V1
# Any name can be an id by chance, as a clone's number can be an Entrez id. It counts only where
# this share of the table's names is of its kind.
MANY_SYMBOLS, MANY_ENTREZ_IDS = 0.3, 0.8


@dataclass(frozen=True)
class _Index:
    """From each name that only one gene has, as `comparable` spells it, to the approved symbol."""

    symbols: dict[str, str]
    ensembl: dict[str, str]
    entrez: dict[str, str]
    aliases: dict[str, str]


@cache
def _index() -> _Index:
    genes = human_genes()
    symbols = genes["symbol"].tolist()

    def unique(column: str) -> dict[str, str]:
        cells = zip(
            genes[column].str.upper().str.replace(r"[._]", "-", regex=True), symbols, strict=True
        )
        pairs = {(name, symbol) for cell, symbol in cells for name in cell.split("|") if name}
        counts = Counter(name for name, _ in pairs)
        return {name: symbol for name, symbol in sorted(pairs) if counts[name] == 1}

    approved = unique("symbol")
    aliases = {
        name: symbol
        for name, symbol in unique("aliases").items()
        if len(name) >= SHORTEST_ALIAS and name not in approved and not name.isdigit()
    }
    return _Index(approved, unique("ensembl"), unique("entrez"), aliases)


def identify(names: Sequence[str]) -> list[str]:
    """Each name's approved symbol, or an empty string where it is unknown or could be two genes."""
    has_symbols = np.mean([bare_symbol(n) in approved_symbols() for n in names]) >= MANY_SYMBOLS
    has_ids = any(name.isdigit() or name.upper().startswith("ENSG") for name in names)
    if not has_symbols and not has_ids:
        return [""] * len(names)
    index = _index()
    tables = [index.ensembl, *([index.symbols, index.aliases] if has_symbols else [])]
    if _are_entrez_ids(names):
        tables.append(index.entrez)
    spelled = [comparable(name) for name in names]
    return [next((table[name] for table in tables if name in table), "") for name in spelled]


def _are_entrez_ids(names: Sequence[str]) -> bool:
    if np.mean([name in _index().entrez for name in names]) < MANY_ENTREZ_IDS:
        return False
    numbers = [int(name) for name in names if name.isdigit()]
    return len(numbers) < 3 or not (np.diff(numbers) == 1).all()  # else they number the columns


def genes_of(cohort: Cohort) -> list[str]:
    """Each column's gene: by its own name, or else by its annotation. A probe of two has none."""
    own = identify(list(map(str, cohort.X.columns)))
    if cohort.annotation is None or "symbol" not in cohort.annotation:
        return own
    symbols = cohort.annotation["symbol"].reindex(cohort.X.columns).fillna("").map(str)
    is_single = (symbols != "") & ~symbols.str.contains(r"//|[,;]")
    annotated = pd.Series("", symbols.index)
    if is_single.any():
        annotated[is_single] = identify(symbols[is_single].tolist())
    return [gene or other for gene, other in zip(own, annotated, strict=True)]


def symbols_of(cohort: Cohort) -> pd.Series:
    """By column: the annotation's symbol as it stands, or else the approved one, or nothing."""
    names = cohort.X.columns.astype(str)
    approved = pd.Series(genes_of(cohort), names)
    if cohort.annotation is None or "symbol" not in cohort.annotation:
        return approved
    given = cohort.annotation["symbol"].reindex(cohort.X.columns).fillna("").map(str)
    return approved.where(given.to_numpy() == "", given.to_numpy())


@cache
def other_names() -> dict[str, list[list[str]]]:
    """For each approved symbol, the names that only it has, by kind, the surest kind first."""
    index = _index()
    tables = (index.symbols, index.ensembl, index.entrez, index.aliases)
    names: dict[str, list[list[str]]] = {s: [[], [], [], []] for s in human_genes()["symbol"]}
    for kind, table in enumerate(tables):
        for name, symbol in table.items():
            names[symbol][kind].append(name)
    return names


def mean_by_gene(X: pd.DataFrame, genes: Sequence[str]) -> pd.DataFrame:
    """The one rule for several probes of a gene: their mean, in each sample by itself."""
    is_known = np.array(genes) != ""
    return X.loc[:, is_known].T.groupby(np.array(genes)[is_known], sort=False).mean().T


def collapsed(cohort: Cohort) -> Cohort:
    """One column a gene, under its approved symbol, for the genes that have an Ensembl id too."""
    genes = [gene if gene and other_names()[gene][1] else "" for gene in genes_of(cohort)]
    if not any(genes):
        raise InputError("collapse=true finds no human gene. Name the platform with annotation=.")
    X = mean_by_gene(cohort.X, genes)
    text = (
        f"{sum(map(bool, genes)):,} probes became {X.shape[1]:,} genes, each the mean of its "
        f"probes. {genes.count(''):,} stand for no gene or for several, and are left out."
    )
    whole = replace(cohort, X=X, annotation=None, repeated_genes=(), checked_genes=frozenset(X))
    return whole.noting(Finding(text))
