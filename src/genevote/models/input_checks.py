"""Why a sample gets no call, or a warning with its call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from genevote.arrays import Floats, Mask
from genevote.models.plain_data import PlainData
from genevote.models.ranks import tied_share
from genevote.models.references import Normalise
from genevote.models.scale_check import NO_LIMIT, ScaleCheck, TrainingScale
from genevote.models.steps import Step, features

UNUSUAL = 1.5  # times as far from the training mean as the farthest training sample
ROWS_TO_JUDGE = 50
SHALLOW = 0.1  # of the shallowest training sample's reads
MOST_GAPS = 0.5  # of the panel
# A table may have no column for a fifth of the panel, and a sample may lack a quarter besides. The
# loss of accuracy was measured that far.
MOST_ABSENT, MOST_GAPS_IN_RANKS = 0.2, 0.45
MOST_TIES = 0.8  # of the panel's pairs, as when nine genes in ten have one value
# Shares of a usual sample's reads. A tenth of the total moves each log2 value by 0.15.
MOST_READS_MISSING, MOST_READS_AT_ZERO = 0.1, 0.5


@dataclass(frozen=True, eq=False)
class InputChecks(PlainData):
    kind = "input_checks"
    means: Floats  # of the input genes, untransformed
    scale: ScaleCheck | None  # None if only the order of a sample's values counts
    most_gaps: float
    needs_total: bool
    most_reads_missing: float
    most_reads_at_zero: float
    most_genes_at_zero: float
    centre: Floats  # of the scorer's input
    usual_distance: float
    most_ties: float = NO_LIMIT
    most_absent: float = 0.0  # the share of the genes that a table may have no column for

    @classmethod
    def of(cls, means: Floats, scale: TrainingScale, centre: Floats, farthest: float) -> Self:
        return cls(
            means=means.round() if scale.needs_counts else means,
            scale=ScaleCheck.of(scale, len(means)),
            most_gaps=MOST_GAPS,
            needs_total=scale.normalises_depth,
            most_reads_missing=MOST_READS_MISSING,
            most_reads_at_zero=MOST_READS_AT_ZERO,
            most_genes_at_zero=(NO_LIMIT + scale.most_zeros) / 2,  # halfway to all of them
            centre=centre,
            usual_distance=UNUSUAL * farthest,
        )

    @classmethod
    def of_values(cls, raw: Floats, transform: str, steps: Sequence[Step], whole: Floats) -> Self:
        """For a model whose new samples must be on the scale of these columns of the `whole`."""
        means, centre, farthest = _extent(raw, steps)
        scale = TrainingScale.of(raw, transform)
        if not isinstance(steps[0], Normalise):
            return cls.of(means, scale, centre, farthest)
        # A few bright genes do not show whether the values are counts.
        needs_counts = TrainingScale.of(whole[:ROWS_TO_JUDGE], transform).needs_counts
        checks = cls.of(means, replace(scale, needs_counts=needs_counts), centre, farthest)
        return replace(checks, needs_total=False)

    @classmethod
    def of_ranks(cls, raw: Floats, steps: Sequence[Step]) -> Self:
        """For a model that takes its panel on any scale."""
        means, centre, farthest = _extent(raw, steps)
        return cls(
            means=means,
            scale=None,
            most_gaps=MOST_GAPS_IN_RANKS,
            needs_total=False,
            most_reads_missing=NO_LIMIT,
            most_reads_at_zero=NO_LIMIT,
            most_genes_at_zero=NO_LIMIT,
            centre=centre,
            usual_distance=UNUSUAL * farthest,
            most_ties=MOST_TIES,
            most_absent=MOST_ABSENT,
        )

    def refusals(
        self, raw: Floats, is_infinite: Mask, panel_gaps: Mask, normalise: Normalise | None
    ) -> np.ndarray:
        """For each row, why it gets no call, or an empty string."""
        if not raw.shape[1]:
            return np.full(len(raw), "")
        too_many_gaps = panel_gaps.mean(axis=1) > self.most_gaps
        if self.scale is None:
            return np.select(
                [too_many_gaps, tied_share(raw) > self.most_ties],
                [
                    f"more than {self.most_gaps:.0%} of the model's genes have no value",
                    "all or nearly all of the model's genes have the same value",
                ],
                default="",
            )
        lacks_references = normalise.lacks_too_many(raw) if normalise else np.zeros(len(raw), bool)
        return np.select(
            [is_infinite, too_many_gaps, lacks_references, self._lacks_a_total(raw)],
            [
                "it has infinite values",
                "most of the model's genes have no value",
                "most of the model's reference genes have no count",
                "it lacks the counts of many genes, which the model needs for the sample's total",
            ],
            default=np.array(self.scale.objections(raw), dtype=object),
        )

    def warnings(
        self, refusals: np.ndarray, features: Floats, panel_gaps: Mask, others: list[list[str]]
    ) -> list[str]:
        """`others` are further remarks, each with one text a row."""
        is_unusual = np.linalg.norm(features - self.centre, axis=1) > self.usual_distance
        unusual = np.where(is_unusual, "unusual: far from every training sample", "")
        text = f"of {panel_gaps.shape[1]} values are missing and were {self.gap_treatment}"
        gaps = [f"{count} {text}" if count else "" for count in panel_gaps.sum(axis=1)]
        return [
            f"no call: {refusal}" if refusal else "; ".join(filter(None, remarks))
            for refusal, *remarks in zip(refusals, unusual, gaps, *others, strict=True)
        ]

    def shallowness(self, counts: Floats) -> list[str]:
        """Normalising removes the depth, but not the noise of few reads."""
        lowest = self.scale.usual_levels[0] if self.scale else 0.0
        reads = np.nansum(counts, axis=1) / counts.shape[1]
        text = "shallow: far fewer reads than any training sample, so the call is less sure"
        return np.where(reads < SHALLOW * lowest, text, "").tolist()

    @property
    def gap_treatment(self) -> str:
        return "left out of the ranking" if self.scale is None else "filled with training means"

    def _lacks_a_total(self, raw: Floats) -> Mask:
        """Without the other genes' reads, every gene of the panel would seem higher than it is."""
        if not self.needs_total:
            return np.zeros(len(raw), dtype=bool)
        usual_shares, is_zero = self.means / self.means.sum(), raw == 0
        filled_with_zeros = (is_zero @ usual_shares > self.most_reads_at_zero) & (
            is_zero.mean(axis=1) > self.most_genes_at_zero
        )
        return (np.isnan(raw) @ usual_shares > self.most_reads_missing) | filled_with_zeros


def _extent(raw: Floats, steps: Sequence[Step]) -> tuple[Floats, Floats, float]:
    """Each gene's mean, the centre of the scorer's input, and the farthest sample's distance."""
    centre = features(steps, np.full((1, raw.shape[1]), np.nan))[0]  # gaps become means
    farthest = float(np.linalg.norm(features(steps, raw) - centre, axis=1).max())
    return pd.DataFrame(raw).mean().fillna(0).to_numpy(), centre, farthest
