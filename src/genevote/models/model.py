"""The model that users get: from a table of named genes to a table of calls."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genevote.arrays import Floats, Ints
from genevote.errors import InputError, first_few
from genevote.models.adaptation import Adaptation
from genevote.models.alignment import Align
from genevote.models.class_summary import ClassSummary
from genevote.models.covariates import Covariates
from genevote.models.ct import ct_sign, with_sign
from genevote.models.input_checks import InputChecks
from genevote.models.plain_data import PlainData
from genevote.models.references import Normalise
from genevote.models.steps import Decide, Scorer, Step, Threshold, call, features, scorer_of
from genevote.models.synonyms import Synonyms
from genevote.models.training_summary import TrainingSummary
from genevote.models.usual_levels import UsualLevels
from genevote.models.values import gene_values, genes_among, known_values

AnyStep = TypeVar("AnyStep", bound=Step)


@dataclass(frozen=True, eq=False, repr=False)
class Model(PlainData):
    """A fitted model, from `result.arms[name].model` or `load_model`.

    Attributes
    ----------
    genes : list of str
        The names that it needs: the panel, and for counts its `references`. With
        `transform=log_cpm`, it is every gene.
    panel : list of str
        The genes that its calls rest on.
    references : list of str
        The genes that stand for a sample's depth, if it takes counts.
    covariates : list of str
        The clinical columns that it needs beside the genes.
    classes : list of str
        The classes, sorted.
    prevalence : float or None
        The share of the `positive` class that its probabilities assume, if they are calibrated.
    threshold : float or None
        The probability of that class from which it is called; else the most probable is.
    steps : list
        What it does to a sample, in order. Each step is a frozen dataclass with one `apply`.
    adaptation : Adaptation or None
        How it was adapted to another laboratory, if it was.

    Examples
    --------
    >>> import genevote as gv
    >>> colon = gv.load_cohort("colon")
    >>> result = gv.compare(colon, arms=["auto"], cv={"repeats": 1}, n_jobs=1)
    >>> result.arms["auto"].model.predict(colon.X).columns.tolist()
    ['predicted', 'p_normal', 'p_tumor', 'warning']
    """

    kind = "model"
    genes: list[str]
    classes: list[str]
    steps: list[Step]
    panel_columns: Ints  # the panel's places in `genes`
    checks: InputChecks
    fingerprints: Ints  # of the training samples
    training: TrainingSummary
    synonyms: Synonyms | None = None  # format 1 had none
    class_summary: ClassSummary | None = None  # nor this, without which it cannot be adapted
    usual_levels: list[UsualLevels] = field(default_factory=list)
    adaptation: Adaptation | None = None
    covariate_columns: Covariates = field(default_factory=Covariates)
    class_shares: Floats | None = None  # that calibrated probabilities assume
    has_stated_prevalence: bool = False  # else those shares are equal
    positive: str | None = None
    sensitivity: float | None = None  # at which its threshold aims
    specificity: float | None = None
    symbols: list[str] = field(default_factory=list)  # of `genes`, where they are known

    @property
    def panel(self) -> list[str]:
        return [self.genes[column] for column in self.panel_columns]

    @property
    def panel_places(self) -> Ints:
        """Among the scorer's inputs, of which an adapted model may lack some."""
        return self.step(Align).places if self.adaptation else np.arange(len(self.panel_columns))

    @property
    def normalise(self) -> Normalise | None:
        return self.steps[0] if isinstance(self.steps[0], Normalise) else None

    @property
    def references(self) -> list[str]:
        return [self.genes[column] for column in self.normalise.columns] if self.normalise else []

    @property
    def covariates(self) -> list[str]:
        return self.covariate_columns.names

    @property
    def prevalence(self) -> float | None:
        if self.class_shares is None or self.positive is None:
            return None
        return float(self.class_shares[self.classes.index(self.positive)])

    @property
    def threshold(self) -> float | None:
        return self.steps[-1].lowest if isinstance(self.steps[-1], Threshold) else None

    def symbols_of(self, genes: Sequence[str]) -> list[str]:
        """An empty string for a gene whose symbol is not known."""
        known = dict(zip(self.genes, self.symbols, strict=False))
        return [known.get(gene, "") for gene in genes]

    @property
    def trained_genes(self) -> list[str]:
        """`genes`, as they were before any adapting."""
        return self.adaptation.trained_genes if self.adaptation else self.genes

    @property
    def depends_on_scale(self) -> bool:
        """Whether new values must be on the training file's scale."""
        return self.checks.scale is not None

    @property
    def scorer(self) -> Scorer:
        return scorer_of(self.steps)

    @property
    def scorer_columns(self) -> Ints:
        """For each of `classes`, its column in the scorer's output."""
        return np.argsort(self.step(Decide).order)

    def step(self, kind: type[AnyStep]) -> AnyStep:
        """Its first step of this class."""
        return next(step for step in self.steps if isinstance(step, kind))

    def predict(self, samples: pd.DataFrame, *, explain: bool = False) -> pd.DataFrame:
        """Call each sample by itself.

        Parameters
        ----------
        samples : DataFrame
            Samples in rows, and at least the model's `genes` among the columns, in any order
            and under any of their symbols, Ensembl or Entrez ids.
            Values are on the scale of the training file, and may be missing. A `portable` model
            takes any scale, and does without up to a fifth of its genes. Any `covariates` are
            further columns.
        explain : bool, default=False
            Add `top_genes`: for a linear model, the genes that moved each call most.

        Returns
        -------
        DataFrame
            `predicted`, a `p_<class>` for each class, and `warning`, with the index of `samples`.
            A sample that cannot be called has only a warning, which says why.

        Raises
        ------
        InputError
            If it lacks genes or covariates that it needs, or a gene has a value that is no number.
        """
        raw = self.values(samples)
        is_infinite = np.count_nonzero(np.isinf(raw), axis=1) > 0
        if self.depends_on_scale:  # otherwise the log of a count of 0 is just the lowest value
            raw = np.where(np.isinf(raw), np.nan, raw)
        gaps = np.isnan(raw[:, self.panel_columns])
        covariates, objections = self.covariate_columns.read(samples)
        refusals = self.checks.refusals(raw, is_infinite, gaps, self.normalise)
        refusals = np.where(refusals == "", objections, refusals)
        called = refusals == ""
        probabilities = np.full((len(raw), len(self.classes)), np.nan)
        predicted = np.full(len(raw), None)
        if called.any():
            codes, probabilities[called] = call(self.steps, raw[called], covariates[called])
            predicted[called] = np.array(self.classes, dtype=object)[codes]
        table = pd.DataFrame(probabilities, samples.index, [f"p_{name}" for name in self.classes])
        table.insert(0, "predicted", pd.Series(predicted, samples.index, dtype=object))
        others = [self.covariate_columns.warnings(covariates)]
        others += (
            [self.normalise.warnings(raw), self.checks.shallowness(raw)] if self.normalise else []
        )
        table["warning"] = self.checks.warnings(refusals, features(self.steps, raw), gaps, others)
        if explain:
            from genevote.models.explanation import COLUMN, top_genes  # which builds on `Model`

            table[COLUMN] = top_genes(self, raw, covariates, table)
        return table

    def adapt(self, samples: pd.DataFrame, labels: ArrayLike | None = None) -> "Model":
        """Make a model for the laboratory that measured these samples.

        Parameters
        ----------
        samples : DataFrame
            Ten or more, in rows, of several classes in any shares, on any scale. They may lack a
            fifth of the panel. Give all their genes, as those outside the panel help.
        labels : array or Series, optional
            Each sample's class. Some may be missing.

        Returns
        -------
        Model
            A new one, which calls each sample on that laboratory's scale by itself. An adapted
            model is adapted from its original again.

        Raises
        ------
        InputError
            If there are too few samples or genes, or the samples seem to be of one class.

        Warns
        -----
        UserWarning
            With the panel's genes that the samples lack, and if they may be of one class.
        """
        from genevote.models.adapting import adapted  # a served model does not carry all it needs

        model, adaptation = adapted(self, samples, labels)
        for text in adaptation.warnings(self.classes):
            warnings.warn(text, stacklevel=2)
        return model

    def with_own_names(self, samples: pd.DataFrame) -> pd.DataFrame:
        """The samples, with its genes also under the names that it was trained with."""
        if not isinstance(samples, pd.DataFrame):
            raise InputError(
                "A model calls a DataFrame with genes in its columns, not a "
                f"{type(samples).__name__}. genevote.predict takes files and other kinds of data."
            )
        return self.synonyms.apply(samples) if self.synonyms else samples

    def values(self, samples: pd.DataFrame) -> Floats:
        """The values of its `genes`, with gaps for those that it can do without."""
        samples = self.with_own_names(samples)
        if not self.checks.most_absent and not self.normalise:
            return self.with_usual_sign(gene_values(samples, self.genes))
        panel = self.panel
        found = set(genes_among(panel, samples))
        absent = [gene for gene in panel if gene not in found]
        if absent and len(absent) / len(panel) > self.checks.most_absent:
            raise InputError(
                f"The samples lack {len(absent):,} of the model's {len(panel):,} genes: "
                f"{first_few(absent)}. It can do without "
                f"{int(self.checks.most_absent * len(panel))} at most. Add the others, or "
                "train again with this file in candidates=."
            )
        absent = sorted(set(self.references) - set(genes_among(self.references, samples)))
        if self.normalise and len(absent) > self.normalise.most_lacking * len(self.references):
            raise InputError(
                f"The samples lack {len(absent)} of the model's {len(self.references)} reference "
                f"genes, which stand for a sample's depth: {first_few(absent)}. Add them, or adapt "
                "the model."
            )
        return self.with_usual_sign(known_values(samples, self.genes))

    def with_usual_sign(self, values: Floats) -> Floats:
        """Cts as they are, or negated: whichever it was trained or adapted on."""
        return with_sign(self.ct_sign, values)

    @property
    def ct_sign(self) -> int:
        usual = self.adaptation.samples if self.adaptation else self.training
        return ct_sign(usual.scaling.fill)

    def example(self) -> pd.DataFrame:
        """A row of the training means, which is no patient's."""
        row = pd.DataFrame(self.checks.means[None], columns=self.genes)
        return row.assign(**self.covariate_columns.example())

    def __repr__(self) -> str:
        return (
            f"<genevote model: {first_few(self.classes, 12)} from {len(self.panel):,} genes "
            f"({first_few(self.panel)})>"
        )
