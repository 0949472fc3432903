"""Which human gene a name stands for: a symbol, an old symbol, an Ensembl or an Entrez id."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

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


KINDS = ("symbol", "ensembl", "entrez", "aliases")  # of names, the surest first


@cache
def _cells(kind: str) -> list[str]:
    """For each human gene, its names of this kind as `comparable` spells them, joined by |."""
    text = "\n".join(human_genes()[kind].tolist()).upper()
    return text.replace(".", "-").replace("_", "-").split("\n")


@cache
def _index(kind: str) -> dict[str, str]:
    """From each name that only one gene has to the approved symbol."""
    symbols: dict[str, str] = {}
    shared = {""}
    for cell, symbol in zip(_cells(kind), human_genes()["symbol"].tolist(), strict=True):
        for name in cell.split("|"):
            if symbols.setdefault(name, symbol) != symbol:
                shared.add(name)
    if kind == "aliases":
        shared |= {name for name in symbols if len(name) < SHORTEST_ALIAS or name.isdigit()}
        shared |= symbols.keys() & _index("symbol").keys()
    for name in shared:
        symbols.pop(name, None)
    return symbols


def identify(names: Sequence[str]) -> list[str]:
    """Each name's approved symbol, or an empty string where it is unknown or could be two genes."""
    return list(_identified(tuple(names)))


@lru_cache(maxsize=4)  # each arm of a run asks again
def _identified(names: tuple[str, ...]) -> list[str]:
    has_symbols = np.mean([bare_symbol(n) in approved_symbols() for n in names]) >= MANY_SYMBOLS
    kinds = ["ensembl"] if any(name.upper().startswith("ENSG") for name in names) else []
    kinds += ["symbol", "aliases"] if has_symbols else []
    if any(name.isdigit() for name in names) and _are_entrez_ids(names):
        kinds.append("entrez")
    genes, spelled = [""] * len(names), list(map(comparable, names)) if kinds else []
    for index in map(_index, kinds):
        genes = [gene or index.get(name, "") for gene, name in zip(genes, spelled, strict=True)]
    return genes


def _are_entrez_ids(names: Sequence[str]) -> bool:
    if np.mean([name in _index("entrez") for name in names]) < MANY_ENTREZ_IDS:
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


def other_names(symbol: str) -> list[list[str]]:
    """The names that only this approved symbol has, by kind, the surest kind first."""
    names = []
    for kind in KINDS:
        listed = "|".join(_cells(kind)[row] for row in _rows()[symbol]).split("|")
        names.append(sorted({name for name in listed if name in _index(kind)}))
    return names


@cache
def _rows() -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, symbol in enumerate(human_genes()["symbol"].tolist()):
        rows.setdefault(symbol, []).append(row)
    return rows


def mean_by_gene(X: pd.DataFrame, genes: Sequence[str]) -> pd.DataFrame:
    """The one rule for several probes of a gene: their mean, in each sample by itself."""
    is_known = np.array(genes) != ""
    return X.loc[:, is_known].T.groupby(np.array(genes)[is_known], sort=False).mean().T


def collapsed(cohort: Cohort) -> Cohort:
    """One column a gene, under its approved symbol, for the genes that have an Ensembl id too."""
    genes = [gene if gene and other_names(gene)[1] else "" for gene in genes_of(cohort)]
    if not any(genes):
        raise InputError("collapse=true finds no human gene. Name the platform with annotation=.")
    X = mean_by_gene(cohort.X, genes)
    text = (
        f"{sum(map(bool, genes)):,} probes became {X.shape[1]:,} genes, each the mean of its "
        f"probes. {genes.count(''):,} stand for no gene or for several, and are left out."
    )
    whole = replace(cohort, X=X, annotation=None, repeated_genes=(), checked_genes=frozenset(X))
    return whole.noting(Finding(text))
