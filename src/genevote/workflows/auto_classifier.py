"""The arm `auto` as a scikit-learn estimator."""

from typing import Self

from numpy.typing import ArrayLike

from genevote.workflows.arm_classifier import ArmClassifier


class AutoClassifier(ArmClassifier):
    """A short panel of marker genes, and a linear model on it.

    `fit` is the final fit of the arm `auto`, with its search of the panel's size on inner folds.
    It needs no scaler before it, and fills missing values itself. It checks nothing about the
    cohort: `compare` does that, and gives a score.

    Parameters
    ----------
    max_genes : int, default=None
        The most genes that the panel may have. It never has more than 16 a class.
    inner_folds : int, default=5
        The folds on which each size is scored.
    normalisation : {"auto", "none", "log2", "log_cpm"}, default="auto"
        The key `transform`: what is done to each sample first. "auto" is "log_cpm" for counts.
    random_state : int, default=0
        The key `seed`, which decides the inner folds.

    Attributes
    ----------
    classes_ : array
        The classes, sorted.
    genes_ : array of str
        The panel, best first: column names, or x0, x1, ... for an array.
    support_ : array of bool
        Which columns are in the panel.
    model_ : Model
        The fitted model. Its `predict` also withholds a call for a sample on another scale.
    n_features_in_, feature_names_in_
        As for any scikit-learn estimator.

    Examples
    --------
    >>> from genevote import load_cohort
    >>> colon = load_cohort("colon")
    >>> len(AutoClassifier(max_genes=6).fit(colon.X, colon.y).genes_)
    6
    """

    def __init__(
        self,
        *,
        max_genes: int | None = None,
        inner_folds: int = 5,
        normalisation: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.max_genes = max_genes
        self.inner_folds = inner_folds
        self.normalisation = normalisation
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose the genes and fit the model.

        Parameters
        ----------
        X : array or DataFrame
            Samples in rows, and genes in columns.
        y : array
            Each sample's class.
        groups : array, optional
            Each sample's patient, who stays in one inner fold.

        Returns
        -------
        AutoClassifier
            Itself.
        """
        keys = {
            "max_genes": self.max_genes,
            "cv.inner_folds": self.inner_folds,
            "seed": self.random_state or 0,
        }
        return self._fit_arm("auto", keys, X, y, groups=groups, transform=self.normalisation)
