"""How well one thing tells the label."""

import numpy as np
import pandas as pd
import scipy

from genevote.arrays import Floats, Ints, Mask


def explained_variance(values: Floats, codes: Ints) -> Floats:
    """For each column, the share of its variance that lies between the classes."""
    members = np.eye(codes.max() + 1)[codes]
    centred = values - pd.DataFrame(values).mean().to_numpy()
    centred[np.isnan(centred)] = 0
    total = np.einsum("ij,ij->j", centred, centred)
    between = (np.square(members.T @ centred) / members.sum(axis=0)[:, None]).sum(axis=0)
    return between / np.where(total > 1e-20, total, np.inf)


def cut_accuracy(scores: Floats, in_class: Mask) -> tuple[float, float]:
    """The balanced accuracy of the best cut through one number a sample, and its p-value."""
    test = scipy.stats.ks_2samp(scores[in_class], scores[~in_class], method="asymp")
    return (1 + test.statistic) / 2, test.pvalue


def lookup_accuracy(categories: Ints, in_class: Mask) -> tuple[float, float]:
    """The balanced accuracy of calling a sample by the others in its category, and a p-value."""
    table = pd.crosstab(categories, in_class).to_numpy()
    own = np.eye(2)[in_class.astype(int)]
    shares = (table[categories] - own) / (table.sum(axis=0) - own)
    right = (1 + np.sign(shares[:, 1] - shares[:, 0]) * np.where(in_class, 1, -1)) / 2
    accuracy = (right[in_class].mean() + right[~in_class].mean()) / 2
    return accuracy, scipy.stats.chi2_contingency(table, correction=False).pvalue
