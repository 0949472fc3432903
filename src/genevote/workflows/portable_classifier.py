"""The arm `portable` as a scikit-learn estimator."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.utils import Tags

from genevote.workflows.arm_classifier import ArmClassifier


class PortableClassifier(ArmClassifier):
    """A short panel of marker genes, and a linear model on their order within each sample.

    `fit` is the final fit of the arm `portable`. A call is the same for counts, CPM or logs of a
    sample. Put no scaler before it: scaling each gene changes their order.

    Parameters
    ----------
    max_genes : int, default=None
        The most genes that the panel may have. It never has more than 16 a class.

    Attributes
    ----------
    classes_ : array
        The classes, sorted.
    genes_ : array of str
        The panel, best first: column names, or x0, x1, ... for an array.
    support_ : array of bool
        Which columns are in the panel.
    model_ : Model
        The fitted model. Its `predict` takes a table of the panel alone, and withholds a call if
        over 45% of a sample's values are missing, or nearly all of it is tied.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> from genevote import load_cohort
    >>> colon = load_cohort("colon")
    >>> fitted = PortableClassifier().fit(colon.X, colon.y)
    >>> bool((fitted.predict(colon.X**0.5) == fitted.predict(colon.X)).all())
    True
    """

    def __init__(self, *, max_genes: int | None = None) -> None:
        self.max_genes = max_genes

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        studies: ArrayLike | None = None,
    ) -> Self:
        """Choose the genes and fit the model.

        Parameters
        ----------
        X : array or DataFrame
            Samples in rows, and genes in columns. Each sample may be on a scale of its own.
        y : array
            Each sample's class.
        groups : array, optional
            Each sample's patient, who stays in one of the inner folds that calibrate the model.
        studies : array, optional
            Each sample's study. Classes are then compared within studies, and genes that differ
            between studies count for less.

        Returns
        -------
        PortableClassifier
            Itself.
        """
        keys = {"max_genes": self.max_genes}
        return self._fit_arm("portable", keys, X, y, groups=groups, studies=studies)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # the order of its checks' two features says little
        return tags
