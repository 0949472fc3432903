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
    """Each wanted gene's place: by its name, or else without Ensembl version and letter case."""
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
            f"{first_few(missing)}. Add them, under the names that the model was trained with."
        )
    return np.array([places[gene] for gene in wanted])


def _loosely(name: str) -> str:
    return ensembl_stem(name.strip().upper())
