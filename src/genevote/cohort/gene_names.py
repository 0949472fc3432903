"""Finds a model's genes among a table's."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from genevote.arrays import Ints
from genevote.errors import InputError, first_few


def ensembl_stem(gene: str) -> str:
    """An Ensembl id without its version; any other name as it is."""
    return re.sub(r"^(ENS[A-Z]*[GT]\d+)\.\d+$", r"\1", gene)


def find_genes(wanted: Sequence[str], offered: Sequence[str]) -> Ints:
    """Each wanted gene's place: by its name, or else without version, case and R's changes."""
    exact = {name: place for place, name in enumerate(offered)}
    places = {gene: exact[gene] for gene in wanted if gene in exact}
    if len(places) < len(wanted):
        loose = defaultdict(list)
        for place, name in enumerate(offered):
            loose[_loosely(name)].append(place)
        taken = set(places.values())
        for gene in (gene for gene in wanted if gene not in exact):
            found = loose.get(_loosely(gene), [])
            if len(found) > 1 or taken.intersection(found):
                raise InputError(
                    f"It is ambiguous which of the samples' genes is the model's {gene}: they have "
                    f"{first_few(offered[place] for place in found)}. Name it as the model does."
                )
            if found:
                places[gene] = found[0]
                taken.add(found[0])
    if missing := [gene for gene in wanted if gene not in places]:
        raise InputError(
            f"The samples lack {len(missing):,} of the model's {len(wanted):,} genes: "
            f"{first_few(missing)}. Add them, or train again with this file in candidates=. If the "
            "samples have probes, name the platform with annotation=; a model of probes takes "
            "symbols best if trained with collapse=true."
        )
    return np.array([places[gene] for gene in wanted], dtype=int)


def _loosely(name: str) -> str:
    return r_name(ensembl_stem(name.strip().upper()))


def r_name(name: str) -> str:
    """A name as R's `read.table` and `data.frame` rewrite it.

    >>> r_name("HLA-A"), r_name("1007_s_at")
    ('HLA.A', 'X1007_s_at')
    """
    return re.sub(r"^(?=\d)", "X", re.sub(r"[^\w.]", ".", name))


def bare_symbol(name: str) -> str:
    """A name as the list of genes would spell it.

    >>> bare_symbol("tp53|7157"), bare_symbol("HLA.A"), bare_symbol("MYC__2")
    ('TP53', 'HLA-A', 'MYC')
    """
    first = re.split(r"\||__\d+$| ?///| \(\d+\)$", name, maxsplit=1)[0]
    return first.upper().replace(".", "-").replace("_", "-")


def comparable(name: str) -> str:
    """What two spellings of one name share. A numbered repeat stays apart from the first."""
    repeat = re.search(r"__\d+$", name)
    probe = re.sub(r"^X(?=\d+(_[A-Z])?_AT)", "", ensembl_stem(name.strip().upper()))
    return bare_symbol(probe) + (repeat[0] if repeat else "")
