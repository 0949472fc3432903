"""Estimates the classes of a laboratory's samples, and from them how its genes must be moved."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from genevote.arrays import Floats, Ints
from genevote.models.class_summary import MARKERS_KEPT, TINY, ClassSummary, sample_ranks
from genevote.models.one_class import ClassSigns

UNKNOWN = -1  # the code of a sample without a label
MARKERS_USED = 50  # a class; the rank model takes all, as each gene's level may mislead it
RANK_NOISE = 0.22  # a gene's spread in rank, most of which is what a platform does to it
ROUNDS = 2  # more gain nothing
SHARPNESS = 5.0  # the spread of the class scores, before they become probabilities
# A gene's weight starts at 1, with the force of so many samples, and ends between 0 and this.
PRIOR_SAMPLES, HIGHEST_WEIGHT = 8.0, 1.5
FEW_IN_A_CLASS = 0.5  # samples; a class with fewer is hardly there
# Between these chances of one class, the map moves this far over to the rank model's.
SOME_DOUBT, MUCH_DOUBT, MOST_LEANING = 0.25, 0.6, 0.75
# The rank model's mistakes make the shares seem more even than they are: 4 to 3 stands for 10 to 1.
SHARE_POWER = 8


@dataclass(frozen=True)
class GeneMap:
    """A standardised gene becomes `midpoint + slope × (value − centre)`."""

    centres: Floats
    slopes: Floats
    shares: Floats  # of the classes

    def towards(self, other: "GeneMap", part: float) -> "GeneMap":
        """The map whose output lies this part of the way to the other's."""
        ours, theirs = (1 - part) * self.slopes, part * other.slopes
        centres = (ours * self.centres + theirs * other.centres) / (ours + theirs + TINY)
        return GeneMap(centres, ours + theirs, (1 - part) * self.shares + part * other.shares)


def estimate_map(
    values: Floats, standard: Floats, summary: ClassSummary, codes: Ints
) -> tuple[GeneMap, float]:
    """The map, and the chance that the samples are of one class though no label says so.

    `values` are as measured, and `standard` has each gene's standard scores, with 0 in a gap.
    """
    ranked = summary.markers(MARKERS_KEPT)
    scores, platform_error = rank_scores(values[:, ranked], summary.of_genes(ranked))
    called = np.bincount(scores.argmax(axis=1), minlength=len(summary.means)) / len(scores)
    gene_map, weights = fitted_map(standard, summary, codes, (called + 1 / len(called)) / 2)
    labelled, chance = codes != UNKNOWN, 0.0
    if labelled.mean() <= 0.5 and len(set(codes[labelled])) < 2:
        columns = summary.markers(MARKERS_USED)
        markers = summary.of_genes(columns)
        signs = ClassSigns.of(standard[:, columns], scores, platform_error, markers)
        chance = signs.chance_of_one_class
    by_ranks = matched(summary, called**SHARE_POWER / (called**SHARE_POWER).sum())
    leaning = float(np.interp(chance, [SOME_DOUBT, MUCH_DOUBT], [0, MOST_LEANING]))
    gene_map = gene_map.towards(by_ranks, leaning)
    return replace(gene_map, slopes=gene_map.slopes * weights), chance


def rank_scores(values: Floats, summary: ClassSummary) -> tuple[Floats, float]:
    """Samples × classes, from the order of each sample's values, whatever the others are like.

    Also the standard error that all share, judged by how far the genes lie from their usual ranks.
    """
    ranks, expected = sample_ranks(values) - 0.5, summary.expected_ranks()
    profile = expected.mean(axis=0)
    # Two-colour arrays flatten the mean profile, so its height must say nothing.
    covariance = RANK_NOISE**2 * np.eye(len(profile)) + np.outer(profile, profile)
    weights = np.linalg.solve(covariance, (expected - profile).T)
    ranks = np.where(np.isnan(ranks), profile, ranks)
    scores = (ranks - profile) @ weights - np.diag((expected - profile) @ weights) / 2
    found = ranks.mean(axis=0)
    unexplained = found - np.linalg.lstsq(expected.T, found)[0] @ expected
    error = float(np.sqrt(unexplained.var() * np.square(weights).sum(axis=0).mean()))
    return scores - scores.mean(axis=1, keepdims=True), error


def matched(summary: ClassSummary, shares: Floats) -> GeneMap:
    """Gives each gene the mean and spread of the training classes, mixed in these shares."""
    mean, spread = summary.mixed(shares)
    return GeneMap((summary.midpoints - mean) / spread, spread, shares)


def fitted_map(
    standard: Floats, summary: ClassSummary, codes: Ints, shares: Floats
) -> tuple[GeneMap, Floats]:
    """From a first guess at the shares, in turns: call the samples, and match the genes again.

    Also each gene's weight, which it loses if it does not follow the calls, as with a poor probe.
    """
    markers = summary.markers(MARKERS_USED)
    guide, labelled = summary.of_genes(markers), codes != UNKNOWN
    gene_map = matched(summary, shares)
    weights = np.ones_like(gene_map.slopes)
    for _ in range(ROUNDS):
        shifts = gene_map.slopes * (standard - gene_map.centres)
        members = _memberships(shifts[:, markers], guide, weights[markers])
        members[labelled] = np.eye(len(shares))[codes[labelled]]
        gene_map = _of_members(standard, summary, members)
        weights = _weights(standard, summary, members)
    return gene_map, weights


def _memberships(shifts: Floats, summary: ClassSummary, weights: Floats) -> Floats:
    """Diagonal discriminant analysis with equal priors."""
    variances, gaps = summary.variances.mean(axis=0), summary.means - summary.midpoints
    coefficients = gaps * weights / (variances + np.median(variances) / 2 + TINY)
    scores = shifts @ coefficients.T - (coefficients * gaps) @ np.minimum(weights, 1) / 2
    return softmax(SHARPNESS * scores / (scores.std() + TINY), axis=1)


def _of_members(standard: Floats, summary: ClassSummary, members: Floats) -> GeneMap:
    """Halfway between matching the cohort's mean and the mean of its class means."""
    sizes = members.sum(axis=0)
    gene_map = matched(summary, sizes / sizes.sum())
    presence = sizes / (sizes + FEW_IN_A_CLASS)
    presence /= presence.sum()
    class_means = members.T @ standard / (sizes[:, None] + TINY)
    centres = presence @ (class_means - (summary.means - summary.midpoints) / gene_map.slopes)
    return GeneMap((gene_map.centres + centres) / 2, gene_map.slopes, gene_map.shares)


def _weights(standard: Floats, summary: ClassSummary, members: Floats) -> Floats:
    """Each gene's correlation with the classes, as a share of what it was in training."""
    shares = members.mean(axis=0)
    mean, spread = summary.mixed(shares)
    in_training = np.sqrt(shares @ np.square(summary.means - mean)) / spread
    expected = members @ summary.means - mean
    found = (expected * standard).mean(axis=0) / (expected.std(axis=0) + TINY)
    evidence = len(standard) * in_training
    weights = (evidence * found + PRIOR_SAMPLES) / (evidence * in_training + PRIOR_SAMPLES)
    return np.clip(weights, 0, HIGHEST_WEIGHT)
