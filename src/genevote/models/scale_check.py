"""Tells a sample on another scale from one that is merely unusual."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats
from genevote.cohort.transform import HIGHEST_LOG
from genevote.models.plain_data import PlainData

OTHER_SCALE = "not on the training data's scale: "
FEW_GENES = 5  # with fewer, one gene's biology can move the whole sample
# How many times below the lowest and above the highest training sample's level another scale
# begins: on many genes, and on few.
USUAL_LEEWAY, WIDE_LEEWAY = (3, 5), (5, 10)
MANY_VALUES = 0.25  # the share of fractions or negatives that is no accident
GENES_TO_COUNT_ZEROS, HARDLY_ANY_ZEROS, MANY_ZEROS = 20, 0.01, 0.1
FEW_READS = 5  # whole numbers that are never so small may as well be rounded intensities
NO_LIMIT = 1.0  # on a share


@dataclass(frozen=True)
class TrainingScale:
    """What the training samples had in common on some genes."""

    lowest_level: float  # a level is a sample's mean absolute value
    highest_level: float
    has_negatives: bool
    most_zeros: float
    needs_counts: bool
    normalises_depth: bool

    @classmethod
    def of(cls, raw: Floats, transform: str) -> Self:
        levels, normalises = _mean(np.abs(raw), raw), transform == "log_cpm"
        has_values = ~np.isnan(raw).all(axis=1)
        levels = levels[has_values] if has_values.any() else levels
        return cls(
            lowest_level=float(levels.min()),
            highest_level=float(levels.max()),
            has_negatives=bool((raw < 0).any()),
            most_zeros=float(_mean(raw == 0, raw).max()),
            needs_counts=normalises and not (raw % 1 > 0).any() and bool((raw < FEW_READS).any()),
            normalises_depth=normalises,
        )


@dataclass(frozen=True, eq=False)
class ScaleCheck(PlainData):
    """The limits within which a sample is on the training data's scale."""

    kind = "scale_check"
    usual_levels: list[float]  # the lowest and the highest, for the message
    lowest_level: float
    highest_level: float | None
    highest_log: float | None  # with it, any depth will do, and a low level counts only in logs
    most_fractions: float
    most_negatives: float
    most_zeros: float

    @classmethod
    def of(cls, scale: TrainingScale, n_genes: int) -> Self:
        low, high, many = scale.lowest_level, scale.highest_level, n_genes >= FEW_GENES
        below, above = USUAL_LEEWAY if many else WIDE_LEEWAY
        # A small negative can be background subtraction in a gene that is hardly expressed.
        allows_negatives = scale.has_negatives or not (many or low > high / above)
        most_negatives = 0.0 if scale.normalises_depth else MANY_VALUES
        counts_zeros = n_genes >= GENES_TO_COUNT_ZEROS and scale.most_zeros < HARDLY_ANY_ZEROS
        return cls(
            usual_levels=[low, high],
            lowest_level=low / below if many or low > HIGHEST_LOG else 0.0,
            highest_level=None if scale.normalises_depth else high * above,
            highest_log=HIGHEST_LOG if scale.normalises_depth else None,
            most_fractions=MANY_VALUES if scale.needs_counts else NO_LIMIT,
            most_negatives=NO_LIMIT if allows_negatives else most_negatives,
            most_zeros=MANY_ZEROS if counts_zeros and not scale.normalises_depth else NO_LIMIT,
        )

    def objections(self, raw: Floats) -> list[str]:
        """For each row, why it is plainly on another scale, or an empty string."""
        levels = _mean(np.abs(raw), raw)
        usual = "the training samples' {:.3g} to {:.3g}".format(*self.usual_levels)
        too_high = levels > (np.inf if self.highest_level is None else self.highest_level)
        too_low = levels < self.lowest_level
        if self.highest_log is not None:
            too_low = (levels == 0) | too_low & (np.nan_to_num(raw).max(axis=1) < self.highest_log)
        rules = [
            (
                _mean(raw % 1 > 0, raw) > self.most_fractions,
                "its values are not whole numbers, and the model needs raw counts",
            ),
            (too_high, f"its values are far above {usual}, as raw values are above logs"),
            (too_low, f"its values are far below {usual}, as logs are below raw values"),
            (
                _mean(raw < 0, raw) > self.most_negatives,
                "it has negative values, as centred or logged data do, and they had none",
            ),
            (
                _mean(raw == 0, raw) > self.most_zeros,
                "many of its values are 0, as in counts, and they had hardly any",
            ),
        ]
        causes = [OTHER_SCALE + cause for _, cause in rules]
        return np.select([broken for broken, _ in rules], causes, default="").tolist()


def _mean(values: np.ndarray, raw: Floats) -> Floats:
    """Each row's mean over the genes that it has a value for."""
    return np.nansum(values, axis=1) / np.maximum((~np.isnan(raw)).sum(axis=1), 1)
