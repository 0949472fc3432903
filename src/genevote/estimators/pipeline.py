"""A user's fitted pipeline as steps, and the genes that it really uses."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from genevote.arrays import Floats, Ints, Mask
from genevote.estimators.classifier import Classifier
from genevote.estimators.svm import MARGIN_SLOPE
from genevote.models.plain_data import Opaque
from genevote.models.steps import Step, Take, features
from genevote.models.stock import Chain, Stock, Transformer, Widen

ROWS_TO_TRY = 8
# Those that keep only constants. Any other estimator may keep samples, as an SVM does.
KEEP_NO_SAMPLES = (
    *(f"sklearn.{module}." for module in ("calibration", "discriminant_analysis", "ensemble")),
    *(f"sklearn.{module}." for module in ("feature_selection", "linear_model", "multiclass")),
    *(f"sklearn.{module}." for module in ("naive_bayes", "neural_network", "preprocessing")),
    "sklearn.decomposition._pca.",
    "sklearn.impute._base.",
    "sklearn.svm._classes.LinearSVC",
    "sklearn.tree.",
)


def on_its_genes(fitted: Any, X: Floats) -> tuple[Ints, Chain]:
    """The fewest genes that the calls rest on, and the pipeline as a scorer of those alone."""
    stages = list(_stages(fitted))
    steps, rows, means = _steps(stages), X[:ROWS_TO_TRY], X.mean(axis=0)
    weighted = _has_weight(stages[-1])

    def effect(values: Floats) -> Floats:
        """What the classifier looks at, and what it makes of that."""
        seen = features(steps, values)
        return np.hstack([seen if weighted is None else seen[:, weighted], steps[-1].apply(seen)])

    expected = effect(rows)
    for genes in reversed(list(_narrowing(stages, X.shape[1]))):
        widen = Widen(genes, means)
        # A step may mix the columns, as one that scales each sample does. Then the others matter.
        if np.allclose(effect(widen.apply(rows[:, genes])), expected, rtol=1e-9, atol=1e-12):
            return genes, Chain([widen, *steps])
    return np.arange(X.shape[1]), Chain(steps)


def may_keep_samples(estimator: Any) -> bool:
    for stage in _stages(estimator):
        nested = [part for part in stage.get_params().values() if hasattr(part, "get_params")]
        name = f"{type(stage).__module__}.{type(stage).__name__}"
        is_harmless = _is_selector(stage) or name.startswith(KEEP_NO_SAMPLES)
        if not is_harmless or (not _is_selector(stage) and any(map(may_keep_samples, nested))):
            return True
    return False


def _stages(estimator: Any) -> Iterator[Any]:
    """What a new sample passes through. A sampler, such as SMOTE, acts only on training data."""
    if isinstance(estimator, Pipeline):
        for _, stage in estimator.steps:
            yield from _stages(stage)
    elif estimator not in (None, "passthrough") and not hasattr(estimator, "fit_resample"):
        yield estimator


def _is_selector(stage: Any) -> bool:
    return hasattr(stage, "get_support") and hasattr(stage, "transform")


def _steps(stages: list[Any]) -> list[Step]:
    """Selectors and our own classifiers have a plain form."""
    *transformers, last = stages
    steps: list[Step] = [
        Take(np.flatnonzero(stage.get_support()))
        if _is_selector(stage)
        else Transformer(Opaque(stage))
        for stage in transformers
    ]
    is_ours = isinstance(last, Classifier)
    return [*steps, last.scorer_ if is_ours else Stock(Opaque(last), MARGIN_SLOPE)]


def _narrowing(stages: list[Any], n_genes: int) -> Iterator[Ints]:
    """Ever fewer genes, for as long as each stage's columns may still be genes."""
    genes = np.arange(n_genes)
    masks = [stage.get_support() for stage in stages[:-1] if _is_selector(stage)]
    for used in [*masks, _has_weight(stages[-1])]:
        if used is None or len(used) != len(genes) or used.all():
            continue
        # A model needs a gene, also where every weight is 0.
        genes = genes[used] if used.any() else genes[:1]
        yield genes


def _has_weight(classifier: Any) -> Mask | None:
    """Which of its input columns count, if it says so."""
    for name in ("coef_", "feature_importances_"):
        weights = np.atleast_2d(getattr(classifier, name, []))
        if weights.shape[1] == getattr(classifier, "n_features_in_", None):
            return np.count_nonzero(weights, axis=0) > 0
    return None
