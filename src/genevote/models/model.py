"""The model that users get: from a table of named genes to a table of calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints
from genevote.cohort.gene_names import find_genes
from genevote.errors import InputError, first_few
from genevote.models.input_checks import InputChecks
from genevote.models.plain_data import PlainData
from genevote.models.scale_check import TrainingScale
from genevote.models.steps import (
    Decide,
    Scorer,
    Step,
    Take,
    call,
    features,
    normalising_steps,
    scorer_of,
)
from genevote.models.synonyms import Synonyms
from genevote.models.training_summary import TrainingSummary, fingerprints

AnyStep = TypeVar("AnyStep", bound=Step)


@dataclass(frozen=True, eq=False, repr=False)
class Model(PlainData):
    """A fitted model, from `result.arms[name].model` or `load_model`.

    Attributes
    ----------
    genes : list of str
        The names that it needs: the panel, or every gene if it needs a sample's total count.
    panel : list of str
        The genes that its calls rest on.
    classes : list of str
        The classes, sorted.
    steps : list
        What it does to a sample, in order. Each step is a frozen dataclass with one `apply`.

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

    @classmethod
    def of(
        cls,
        panel: Ints,
        panel_steps: Sequence[Step],
        raw: Floats,
        names: list[str],
        classes: list[str],
        transform: str,
    ) -> Self:
        """From the steps that an arm fitted on these columns of the whole transformed matrix."""
        any_scale = scorer_of(panel_steps).uses_order_alone
        own_transform = "none" if any_scale else transform
        inputs = np.arange(len(names)) if own_transform == "log_cpm" else panel
        values, columns = raw[:, inputs], pd.Index(inputs).get_indexer(panel)
        steps = [*normalising_steps(own_transform), Take(columns), *panel_steps]
        centre = features(panel_steps, np.full((1, len(panel)), np.nan))[0]  # gaps become means
        farthest = float(np.linalg.norm(features(steps, values) - centre, axis=1).max())
        means = pd.DataFrame(values).mean().fillna(0).to_numpy()
        if any_scale:
            checks = InputChecks.of_ranks(means, centre, farthest)
        else:
            checks = InputChecks.of(means, TrainingScale.of(values, transform), centre, farthest)
        return cls(
            genes=[names[column] for column in inputs],
            classes=classes,
            steps=steps,
            panel_columns=columns,
            checks=checks,
            fingerprints=fingerprints(values),
            training=TrainingSummary.of(raw, names, transform),
        )

    @property
    def panel(self) -> list[str]:
        return [self.genes[column] for column in self.panel_columns]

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

    def predict(self, samples: pd.DataFrame) -> pd.DataFrame:
        """Call each sample by itself.

        Parameters
        ----------
        samples : DataFrame
            Samples in rows, and at least the model's `genes` among the columns, in any order
            and under any of their symbols, Ensembl or Entrez ids.
            Values are on the scale of the training file, and may be missing. A `portable` model
            takes any scale, and does without up to a fifth of its genes.

        Returns
        -------
        DataFrame
            `predicted`, a `p_<class>` for each class, and `warning`, with the index of `samples`.
            A sample that cannot be called has only a warning, which says why.

        Raises
        ------
        InputError
            If it lacks genes that it needs, or a gene has a value that is no number.
        """
        raw = self.values(samples)
        is_infinite = np.count_nonzero(np.isinf(raw), axis=1) > 0
        if self.depends_on_scale:  # otherwise the log of a count of 0 is just the lowest value
            raw = np.where(np.isinf(raw), np.nan, raw)
        gaps = np.isnan(raw[:, self.panel_columns])
        refusals = self.checks.refusals(raw, is_infinite, gaps)
        called = refusals == ""
        probabilities = np.full((len(raw), len(self.classes)), np.nan)
        predicted = np.full(len(raw), None)
        if called.any():
            codes, probabilities[called] = call(self.steps, raw[called])
            predicted[called] = np.array(self.classes, dtype=object)[codes]
        table = pd.DataFrame(probabilities, samples.index, [f"p_{name}" for name in self.classes])
        table.insert(0, "predicted", pd.Series(predicted, samples.index, dtype=object))
        table["warning"] = self.checks.warnings(refusals, features(self.steps, raw), gaps)
        return table

    def values(self, samples: pd.DataFrame) -> Floats:
        """The values of its `genes`, with gaps for those that it can do without."""
        if self.synonyms and isinstance(samples, pd.DataFrame):
            samples = self.synonyms.apply(samples)
        if not self.checks.most_absent or not isinstance(samples, pd.DataFrame):
            return gene_values(samples, self.genes)
        genes, offered = np.array(self.genes), [str(name) for name in samples.columns]
        absent = np.array([not _is_among(gene, offered) for gene in self.genes])
        if absent.mean() > self.checks.most_absent:
            raise InputError(
                f"The samples lack {absent.sum():,} of the model's {len(genes):,} genes: "
                f"{first_few(genes[absent])}. It can do without "
                f"{int(self.checks.most_absent * len(genes))} at most. Add the others, under the "
                "names that the model was trained with."
            )
        values = np.full((len(samples), len(genes)), np.nan)
        values[:, ~absent] = gene_values(samples, genes[~absent].tolist())
        return values

    def example(self) -> pd.DataFrame:
        """A row of the training means, which is no patient's."""
        return pd.DataFrame(self.checks.means[None], columns=self.genes)

    def __repr__(self) -> str:
        return (
            f"<genevote model: {first_few(self.classes, 12)} from {len(self.panel):,} genes "
            f"({first_few(self.panel)})>"
        )


def _is_among(gene: str, offered: Sequence[str]) -> bool:
    try:
        find_genes([gene], offered)
    except InputError:
        return False
    return True


def gene_values(samples: pd.DataFrame, genes: Sequence[str]) -> Floats:
    if not isinstance(samples, pd.DataFrame):
        raise InputError(
            f"A model calls a DataFrame with genes in its columns, not a {type(samples).__name__}. "
            "genevote.predict takes files and other kinds of data."
        )
    columns = find_genes(genes, [str(name) for name in samples.columns])
    try:
        return samples.iloc[:, columns].to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"A gene's value is not a number: {error}.") from error
