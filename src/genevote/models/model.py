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
from genevote.models.training_summary import TrainingSummary, fingerprints

AnyStep = TypeVar("AnyStep", bound=Step)


@dataclass(frozen=True, eq=False, repr=False)
class Model(PlainData):
    """A fitted model, from `result.arms[name].model` or `load_model`.

    Attributes
    ----------
    genes : list of str
        The names that it needs: the panel, or for counts every gene, to have their total.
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
        inputs = np.arange(len(names)) if transform == "log_cpm" else panel
        values, columns = raw[:, inputs], pd.Index(inputs).get_indexer(panel)
        steps = [*normalising_steps(transform), Take(columns), *panel_steps]
        centre = features(panel_steps, np.full((1, len(panel)), np.nan))[0]  # gaps become means
        farthest = float(np.linalg.norm(features(steps, values) - centre, axis=1).max())
        means = pd.DataFrame(values).mean().fillna(0).to_numpy()
        return cls(
            genes=[names[column] for column in inputs],
            classes=classes,
            steps=steps,
            panel_columns=columns,
            checks=InputChecks.of(means, TrainingScale.of(values, transform), centre, farthest),
            fingerprints=fingerprints(values),
            training=TrainingSummary.of(raw, names, transform),
        )

    @property
    def panel(self) -> list[str]:
        return [self.genes[column] for column in self.panel_columns]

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
            Samples in rows, and at least the model's `genes` among the columns, in any order.
            Values are on the scale of the training file, and may be missing.

        Returns
        -------
        DataFrame
            `predicted`, a `p_<class>` for each class, and `warning`, with the index of `samples`.
            A sample that cannot be called has only a warning, which says why.

        Raises
        ------
        InputError
            If a gene is lacking, or has a value that is no number.
        """
        raw = gene_values(samples, self.genes)
        is_infinite = np.count_nonzero(np.isinf(raw), axis=1) > 0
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

    def example(self) -> pd.DataFrame:
        """A row of the training means, which is no patient's."""
        return pd.DataFrame(self.checks.means[None], columns=self.genes)

    def __repr__(self) -> str:
        return (
            f"<genevote model: {first_few(self.classes, 12)} from {len(self.panel):,} genes "
            f"({first_few(self.panel)})>"
        )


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
