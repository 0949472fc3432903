"""Support vector machines on a ready kernel, as one coefficient for each training sample."""

from itertools import combinations

import numpy as np
from sklearn.svm import SVC

from genevote.arrays import Floats, Ints
from genevote.estimators.classifier import class_contrasts, unless_equal

# A sample on the margin gets 95%. Learning this slope from a few dozen samples adds only noise.
MARGIN_SLOPE = 3.0


def fit_pairs(
    kernel: Floats, codes: Ints, C: float, weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """Coefficients (samples × pairs) and intercepts of one machine for each pair of classes.

    A positive margin speaks for the first class of the pair.
    """
    # "precomputed" would check the kernel again, which costs a third of a small fit.
    machine = SVC(kernel=lambda *_: kernel, C=C).fit(kernel, codes, unless_equal(weights))
    n_classes = len(machine.classes_)
    dual = np.zeros((len(codes), n_classes - 1))
    dual[machine.support_] = machine.dual_coef_.T
    if n_classes == 2:  # scikit-learn turns the signs round for two classes
        return -dual, -machine.intercept_
    columns = [
        dual[:, second - 1] * (codes == first) + dual[:, first] * (codes == second)
        for first, second in combinations(range(n_classes), 2)
    ]
    return np.column_stack(columns), machine.intercept_


def fit_against_rest(
    kernel: Floats, codes: Ints, C: float, weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """Coefficients (samples × contrasts) and intercepts; a positive margin speaks for the class."""
    machines = [
        fit_pairs(kernel, contrast.astype(int), C, weights) for contrast in class_contrasts(codes).T
    ]
    coefficients, intercepts = zip(*machines, strict=True)
    return -np.hstack(coefficients), -np.concatenate(intercepts)
