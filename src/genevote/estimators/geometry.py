"""Lengths, angles and axes of a training matrix, which several selectors share."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genevote.arrays import Floats, squared_norms
from genevote.estimators.training import TrainingSet

GENES_AT_ONCE = 1024  # a centred copy of all would cost as much memory as the matrix


@dataclass(frozen=True)
class Genes:
    means: Floats
    lengths: Floats  # after centring, and exactly 0 for a constant gene
    directions: Floats  # genes × samples, of length 1 or 0: their dot products are correlations


def centred_genes(training: TrainingSet) -> Genes:
    """The directions are in single precision."""
    return training.of_values(_genes)


def principal_axes(training: TrainingSet) -> tuple[Floats, Floats]:
    """The centred matrix's nonzero squared singular values, largest first, and left vectors."""

    def compute() -> tuple[Floats, Floats]:
        if len(training.codes) <= training.n_genes:
            return _eigenpairs(training.of_values(_centred_kernel))
        values = centred(training.X)
        energies, vectors = _eigenpairs(values.T @ values)
        return energies, values @ vectors / np.sqrt(energies)

    return training.remembered(principal_axes, compute)


def linear_kernel(training: TrainingSet) -> Floats:
    """A new `X @ X.T`, from the centred one that the principal axes need too."""
    means = centred_genes(training).means
    cross = training.remembered(linear_kernel, lambda: training.X @ means - means @ means / 2)
    return training.of_values(_centred_kernel) + (cross[:, None] + cross)


def centred(X: Floats) -> Floats:
    values = X - X[0]  # exactly 0 for a constant gene, whose mean may be rounded
    values -= np.ones(len(X)) @ values / len(X)
    return values


def unit_columns(X: Floats) -> Floats:
    """Centred columns of length 1, whose dot products are correlations. Constant ones are 0."""
    values = centred(X)
    return values / nonzero(column_lengths(values))


def column_lengths(X: Floats) -> Floats:
    return np.sqrt(squared_norms(X.T))


def nonzero(lengths: Floats) -> Floats:
    return np.where(lengths > 0, lengths, 1.0)


def gene_blocks(X: Floats) -> Iterator[slice]:
    return (slice(start, start + GENES_AT_ONCE) for start in range(0, X.shape[1], GENES_AT_ONCE))


def _genes(X: Floats) -> Genes:
    lengths, directions = np.empty(X.shape[1]), np.empty(X.T.shape, dtype=np.float32)
    for block in gene_blocks(X):
        values = centred(X[:, block])
        lengths[block] = column_lengths(values)
        np.divide(values.T, nonzero(lengths[block])[:, None], out=directions[block])
    return Genes(np.ones(len(X)) @ X / len(X), lengths, directions)


def _centred_kernel(X: Floats) -> Floats:
    kernel = np.zeros((len(X), len(X)))
    for block in gene_blocks(X):
        values = centred(X[:, block])
        kernel += values @ values.T
    return kernel


def _eigenpairs(products: Floats) -> tuple[Floats, Floats]:
    energies, vectors = np.linalg.eigh(products)
    kept = np.flatnonzero(energies > energies[-1] * 1e-13)[::-1]
    return energies[kept], vectors[:, kept]
