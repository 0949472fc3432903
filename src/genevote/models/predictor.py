"""The model that users get: from a table of named genes to a table of calls."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.gene_names import find_genes
from genevote.cohort.transform import transformed
from genevote.errors import InputError
from genevote.models.panel import PanelModel
from genevote.models.provenance import Provenance, fingerprints
from genevote.models.scale_check import ScaleCheck

# Shares of a usual sample's reads. A tenth of the total moves each log2 value by 0.15.
MOST_READS_MISSING, MOST_READS_AT_ZERO = 0.1, 0.5
UNUSUAL = 1.5  # times as far from the training mean as the farthest training sample


@dataclass(frozen=True)
class Predictor:
    genes: np.ndarray  # the names of the input: the panel, or all genes where their total is needed
    classes: list[str]
    transform: str
    panel: PanelModel
    panel_columns: Ints  # the panel's places in `genes`
    means: Floats  # of the input genes, untransformed
    scale: ScaleCheck
    farthest: float
    fingerprints: Ints
    provenance: Provenance

    @classmethod
    def of(cls, panel: PanelModel, X: pd.DataFrame, classes: list[str], transform: str) -> Self:
        """Wrap a panel model that was fitted on all of `X`."""
        raw, names = X.to_numpy(dtype=np.float64), [str(gene) for gene in X.columns]
        inputs = np.arange(len(names)) if transform == "log_cpm" else panel.genes
        values, columns = raw[:, inputs], pd.Index(inputs).get_indexer(panel.genes)
        scale = ScaleCheck.of(values, transform)
        means = pd.DataFrame(values).mean().fillna(0).to_numpy()
        return cls(
            genes=np.array(names)[inputs],
            classes=classes,
            transform=transform,
            panel=panel,
            panel_columns=columns,
            means=means.round() if scale.needs_counts else means,
            scale=scale,
            farthest=float(panel.remoteness(transformed(values, transform)[:, columns]).max()),
            fingerprints=fingerprints(values),
            provenance=Provenance.of(raw, names, transform),
        )

    def predict(self, samples: pd.DataFrame) -> pd.DataFrame:
        """`predicted`, `p_<class>` and `warning`. Each row is judged by itself."""
        raw = gene_values(samples, self.genes)
        infinite = np.isinf(raw).any(axis=1)
        raw = np.where(np.isinf(raw), np.nan, raw)
        values = transformed(raw, self.transform)[:, self.panel_columns]
        gaps, size = np.isnan(values).sum(axis=1), values.shape[1]
        refusals = np.select(
            [infinite, gaps > size / 2, self._lacks_a_total(raw)],
            [
                "it has infinite values",
                "most of the model's genes have no value",
                "it lacks the counts of many genes, which the model needs for the sample's total",
            ],
            default=np.array(self.scale.objections(raw), dtype=object),
        )
        called = refusals == ""
        probabilities = np.full((len(raw), len(self.classes)), np.nan)
        predicted = np.full(len(raw), None)
        if called.any():
            calls, probabilities[called] = self.panel.call(values[called])
            predicted[called] = np.array(self.classes, dtype=object)[calls]
        unusual = self.panel.remoteness(values) > UNUSUAL * self.farthest
        table = pd.DataFrame(probabilities, samples.index, [f"p_{name}" for name in self.classes])
        table.insert(0, "predicted", pd.Series(predicted, samples.index, dtype=object))
        table["warning"] = [
            _warning(*row, size) for row in zip(refusals, unusual, gaps, strict=True)
        ]
        return table

    def _lacks_a_total(self, raw: Floats) -> Mask:
        """Without the other genes' reads, every gene of the panel would seem higher than it is."""
        if self.transform != "log_cpm":
            return np.zeros(len(raw), dtype=bool)
        usual_shares = self.means / self.means.sum()
        filled_with_zeros = ((raw == 0) @ usual_shares > MOST_READS_AT_ZERO) & (
            (raw == 0).mean(axis=1) > (1 + self.scale.most_zeros) / 2
        )
        return (np.isnan(raw) @ usual_shares > MOST_READS_MISSING) | filled_with_zeros

    def example(self) -> pd.DataFrame:
        """A row of the training means, which is no patient's."""
        return pd.DataFrame(self.means[None], columns=self.genes.tolist())


def gene_values(samples: pd.DataFrame, genes: np.ndarray) -> Floats:
    columns = find_genes(genes.tolist(), [str(name) for name in samples.columns])
    try:
        return samples.iloc[:, columns].to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"A gene's value is not a number: {error}.") from error


def _warning(refusal: str, unusual: bool, gaps: int, size: int) -> str:
    if refusal:
        return f"no call: {refusal}"
    parts = ["unusual: far from every training sample"] if unusual else []
    if gaps:
        parts.append(f"{gaps} of {size} values are missing and were filled with training means")
    return "; ".join(parts)
