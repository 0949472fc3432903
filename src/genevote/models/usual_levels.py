"""Tells a file from another platform by where its genes lie, also when its scale is the same."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Ints
from genevote.cohort.transform import PER_MILLION, per_total
from genevote.models.alignment import scaled_with_gaps
from genevote.models.class_summary import TINY
from genevote.models.plain_data import PlainData
from genevote.models.scaling import Scaling, compressed
from genevote.models.training_summary import sentinel_columns

FEWEST_GENES = 20  # of the sentinels, for a file to be judged by them
QUIET_GENE = 0.1  # of the median variance, added to each, as a gene at its floor has none
FAR = 3.0  # standard deviations; one gene that is farther off counts no more
BATCH_SHIFT = 0.4  # standard deviations: what another batch of one platform may be off by


@dataclass(frozen=True, eq=False)
class UsualLevels(PlainData):
    """For some genes, the range of the classes' means. Any mixture of classes lies within it."""

    kind = "usual_levels"
    genes: list[str]
    total: float | None  # to which a sample's counts are scaled
    scaling: Scaling  # to standard deviations from the mean
    lowest: Floats
    highest: Floats
    far: float
    batch_shift: float
    sample_shift: float  # of the sample that was farthest off
    n_samples: int
    fewest_genes: float

    @classmethod
    def of(cls, raw: Floats, totals: Floats | None, genes: list[str], codes: Ints) -> Self:
        """`totals` are the samples' counts, for a model that needs them."""
        total = None if totals is None else PER_MILLION
        values = _per_total(raw, totals, total)
        scaling = compressed(values)
        variances = scaling.apply(values).var(axis=0)
        spread = np.sqrt(variances + QUIET_GENE * np.median(variances) + TINY)
        scaling = replace(scaling, spread=spread)
        scaled = scaling.apply(values)
        means = pd.DataFrame(scaled).groupby(codes).mean().to_numpy()
        lowest, highest = means.min(axis=0), means.max(axis=0)
        farthest = float(_beyond(scaled, lowest, highest, FAR).mean(axis=1).max())
        return cls(
            genes=genes,
            total=total,
            scaling=scaling,
            lowest=lowest,
            highest=highest,
            far=FAR,
            batch_shift=BATCH_SHIFT,
            sample_shift=farthest,
            n_samples=len(raw),
            fewest_genes=min(FEWEST_GENES, len(genes) / 2),
        )

    def shift(self, raw: Floats, totals: Floats | None) -> tuple[float, float]:
        """How far a file's gene means lie outside the range on average, and how far they may."""
        raw = np.where(np.isinf(raw), np.nan, raw)
        scaled = scaled_with_gaps(self.scaling, _per_total(raw, totals, self.total))
        means = pd.DataFrame(scaled).mean().to_numpy()
        known = ~np.isnan(means)
        if known.sum() < self.fewest_genes:
            return 0.0, self.batch_shift
        found = _beyond(means, self.lowest, self.highest, self.far)[known].mean()
        by_chance = self.sample_shift * np.sqrt(1 / len(raw) + 1 / self.n_samples)
        return float(found), self.batch_shift + float(by_chance)


def usual_levels(
    raw: Floats, names: list[str], panel: Ints, codes: Ints, totals: Floats | None
) -> list[UsualLevels]:
    """Those of the panel, and of sentinels from all over the matrix."""
    return [
        UsualLevels.of(raw[:, columns], totals, [names[column] for column in columns], codes)
        for columns in (panel[sentinel_columns(len(panel))], sentinel_columns(len(names)))
    ]


def _beyond(scaled: Floats, lowest: Floats, highest: Floats, far: float) -> Floats:
    return np.minimum(np.abs(scaled - np.clip(scaled, lowest, highest)), far)


def _per_total(raw: Floats, totals: Floats | None, total: float | None) -> Floats:
    if totals is None or total is None:
        return raw
    return per_total(raw, totals, total)
