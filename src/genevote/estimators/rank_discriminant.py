"""Chooses genes and fits a linear discriminant, both from ranks within each sample."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.estimators.discriminant import Discriminant
from genevote.estimators.moderated_t import in_turns
from genevote.estimators.study_means import StudyMeans
from genevote.estimators.training import TrainingSet
from genevote.models.class_summary import sample_ranks
from genevote.models.linear import Linear
from genevote.models.ranks import RankScorer
from genevote.models.scaling import filled

# How far another platform moves a gene's rank, on a scale of 0 to 1: among all genes, and within
# the panel. Two genes that are closer than the first may well swap places there.
SHIFT_AMONG_ALL, SHIFT_IN_PANEL = 0.15, 0.2
SHIFT_OF_ALL = 0.3  # of a panel's genes together: far enough that no class can rest on it
# The shares of the covariances between genes that are kept, as few samples show them.
TRUST, TRUST_IN_SELECTION = 0.5, 0.3
# Times the variance between studies: how far a new one lies from the mean of two, 1 + 1/2.
NEW_STUDY = 1.5
ROUNDING = 1e-9  # the classes' differences sum to 0 but for this
SLOPE = 0.3  # with those shares, correlated genes count too often, and the scores are too sure


@dataclass(frozen=True)
class Ranked:
    """Training samples, with each gene's rank among all genes of its sample."""

    ranks: Floats  # from 0 to 1; a gap has the gene's mean rank
    measured: Floats  # for each gene, the share of the samples that have a value
    codes: Ints
    studies: Ints

    @classmethod
    def of(cls, training: TrainingSet) -> Self:
        _, studies = np.unique(training.metadata.studies, return_inverse=True)
        return cls(*_filled_ranks(training), training.codes, studies)


def rank_order(ranked: Ranked) -> Ints:
    """All genes, best first. Each class takes turns to add its best higher and lower gene.

    A gene that is often missing counts for less.
    """
    means = StudyMeans.of(ranked.ranks, ranked.codes, ranked.studies)
    return in_turns((means.classes - means.centre) / np.sqrt(_variances(means)) * ranked.measured)


def forward_order(ranked: Ranked, shortlist: Ints, count: int, n_forced: int) -> Ints:
    """In turn, the gene that adds most to those before it, after the first `n_forced`.

    Ranks in a panel lose what moves all of its genes alike, and a platform may flatten their usual
    levels. Both count as noise, so higher and lower genes are chosen to match in level.
    """
    means = StudyMeans.of(ranked.ranks[:, shortlist], ranked.codes, ranked.studies)
    levels = means.centre - means.centre.mean()
    shared = np.array([np.full(len(levels), SHIFT_OF_ALL), levels / 2])  # the twins, ± half
    residuals = means.residuals * np.sqrt(TRUST_IN_SELECTION * means.weights)[:, None]
    discriminant = Discriminant(
        means=(means.classes - means.centre) * ranked.measured[shortlist],
        residuals=np.vstack([residuals, shared]),
        variances=_variances(means) + np.square(shared).sum(axis=0),
        trust=1.0,
    )
    return shortlist[discriminant.forward_order(min(count, len(shortlist)), n_forced)]


def fit_discriminant(ranked: Ranked, genes: Ints) -> RankScorer:
    """With equal priors, on the ranks that the panel's genes would have on another platform.

    Two-colour arrays and centred files show no gene's usual level. So each study has a twin
    without those levels, and the weights avoid whatever tells the twins apart.
    """
    ranks, codes, studies = ranked.ranks[:, genes], ranked.codes, ranked.studies
    levels = StudyMeans.of(ranks, codes, studies)
    ranks = np.vstack([ranks, ranks - levels.centre - levels.shifts[studies]])
    codes, studies = np.tile(codes, 2), np.concatenate([studies, studies + len(levels.shifts)])
    weights = StudyMeans.of(ranks[:, :1], codes, studies).centre_weights
    expected_ranks, mean_signs = _after_shifts(ranks, weights)
    means = StudyMeans.of(expected_ranks, codes, studies)
    covariance = _shrunk(means.covariance_within + means.covariance_between)
    covariance += SHIFT_IN_PANEL**2 * np.eye(len(genes))
    coefficients = np.linalg.solve(covariance, (means.classes - means.centre).T).T
    intercepts = -(coefficients * (means.classes + means.centre)).sum(axis=1) / 2
    linear = Linear(coefficients, intercepts, SLOPE)
    shifts = _shifts_to_a_tie(linear, means)
    as_measured, as_twins = np.split(means.shifts, 2)
    usual_signs = mean_signs + 2 * np.subtract.outer(shifts, shifts)
    return RankScorer(usual_signs, (as_measured - as_twins).mean(axis=0), linear)


def _variances(means: StudyMeans) -> Floats:
    """With the platform's shift, so that a large gap beats a quiet gene."""
    return means.variance_within + NEW_STUDY * means.variance_between + SHIFT_AMONG_ALL**2


def _shifts_to_a_tie(linear: Linear, means: StudyMeans) -> Floats:
    """From the mean ranks to those that give every class the same score.

    Gaps draw a sample towards these. The mean itself favours the least distinct of three classes.
    """
    scores = linear.coefficients @ means.centre + linear.intercepts
    differences = (means.classes - means.centre).T
    parts = np.linalg.lstsq(linear.coefficients @ differences, scores.mean() - scores, ROUNDING)[0]
    return differences @ parts


def _filled_ranks(training: TrainingSet) -> tuple[Floats, Floats]:
    """Gaps are filled after the ranking, so that they move no other gene."""
    shared, rows = training.of_samples(sample_ranks)
    ranks = shared[rows]
    gaps = np.isnan(ranks)
    if gaps.any():
        ranks = np.where(gaps, filled(ranks).fill, ranks)
    return ranks, 1 - gaps.mean(axis=0)


def _after_shifts(ranks: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The scorer's `panel_ranks` on average after a platform's shifts, and its weighted `signs`."""
    n_genes = ranks.shape[1]
    scaled = (ranks / SHIFT_AMONG_ALL).astype(np.float32)  # whose tanh is many times as fast
    expected_ranks, mean_signs = np.empty(ranks.shape), np.empty((n_genes, n_genes))
    for gene in range(n_genes):
        signs = np.tanh(scaled[:, [gene]] - scaled).astype(float)
        expected_ranks[:, gene], mean_signs[gene] = signs.mean(axis=1) / 2, weights @ signs
    return expected_ranks, mean_signs


def _shrunk(covariance: Floats) -> Floats:
    return TRUST * covariance + (1 - TRUST) * np.diag(np.diag(covariance))
