"""Reads genes' values out of a table."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from genevote.arrays import Floats
from genevote.cohort.gene_names import comparable, find_genes
from genevote.errors import InputError


def gene_values(samples: pd.DataFrame, genes: Sequence[str]) -> Floats:
    columns = find_genes(genes, [str(name) for name in samples.columns])
    try:
        return samples.iloc[:, columns].to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"A gene's value is not a number: {error}.") from error


def genes_among(genes: Sequence[str], samples: pd.DataFrame) -> list[str]:
    """Those that `gene_values` would find."""
    offered = {str(name) for name in samples.columns}
    found = offered.intersection(genes)
    if len(found) < len(genes):
        alike = defaultdict(list)
        for name in offered - found:
            alike[comparable(name)].append(name)
        for gene in [gene for gene in genes if gene not in found]:
            with suppress(InputError):
                names = alike[comparable(gene)]
                del names[find_genes([gene], names)[0]]
                found.add(gene)
    return [gene for gene in genes if gene in found]


def known_values(samples: pd.DataFrame, genes: Sequence[str]) -> Floats:
    """With gaps for the genes that the samples lack."""
    values = np.full((len(samples), len(genes)), np.nan)
    if found := genes_among(genes, samples):
        values[:, pd.Index(genes).get_indexer(found)] = gene_values(samples, found)
    return values
