"""Tells a sample on another scale from one that is merely unusual."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats
from genevote.cohort.transform import HIGHEST_LOG

OTHER_SCALE = "not on the training data's scale: "
FEW_GENES = 5  # with fewer, one gene's biology can move the whole sample
FEW_READS = 5  # whole numbers that are never so small may as well be rounded intensities


@dataclass(frozen=True)
class ScaleCheck:
    """What the training samples had in common on some genes. It keeps no sample's values."""

    lowest_level: float
    highest_level: float
    has_negatives: bool
    most_zeros: float
    needs_counts: bool
    normalises_depth: bool

    @classmethod
    def of(cls, raw: Floats, transform: str) -> Self:
        levels, normalises = _mean(np.abs(raw), raw), transform == "log_cpm"
        levels = levels[~np.isnan(raw).all(axis=1)] if not np.isnan(raw).all() else levels
        return cls(
            lowest_level=float(levels.min()),
            highest_level=float(levels.max()),
            has_negatives=bool((raw < 0).any()),
            most_zeros=float(_mean(raw == 0, raw).max()),
            needs_counts=normalises and not (raw % 1 > 0).any() and bool((raw < FEW_READS).any()),
            normalises_depth=normalises,
        )

    def objections(self, raw: Floats) -> list[str]:
        """For each row, why it is plainly on another scale, or an empty string."""
        levels, many = _mean(np.abs(raw), raw), raw.shape[1] >= FEW_GENES
        low, high = self.lowest_level, self.highest_level
        usual = f"the training samples' {low:.3g} to {high:.3g}"
        too_high = levels > high * (5 if many else 10)
        too_low = (levels < low / 3) if many else (levels < low / 5) & (low > HIGHEST_LOG)
        if self.normalises_depth:  # any depth will do, but logs are far below the shallowest
            too_high = np.zeros_like(too_high)
            too_low = (levels == 0) | (too_low & (np.nan_to_num(raw).max(axis=1) < HIGHEST_LOG))
        negative = _mean(raw < 0, raw) > (0 if self.normalises_depth else 0.25)
        # A small negative can be background subtraction in a gene that is hardly expressed.
        negative &= not self.has_negatives and (many or low > high / 10)
        rules = [
            (
                self.needs_counts & (_mean(raw % 1 > 0, raw) > 0.25),
                "its values are not whole numbers, and the model needs raw counts",
            ),
            (too_high, f"its values are far above {usual}, as raw values are above logs"),
            (too_low, f"its values are far below {usual}, as logs are below raw values"),
            (negative, "it has negative values, as centred or logged data do, and they had none"),
            (
                (raw.shape[1] >= 20 and self.most_zeros < 0.01 and not self.normalises_depth)
                & (_mean(raw == 0, raw) > 0.1),
                "many of its values are 0, as in counts, and they had hardly any",
            ),
        ]
        causes = [OTHER_SCALE + cause for _, cause in rules]
        return np.select([broken for broken, _ in rules], causes, default="").tolist()


def _mean(values: np.ndarray, raw: Floats) -> Floats:
    """Each row's mean over the genes that it has a value for."""
    return np.nansum(values, axis=1) / np.maximum((~np.isnan(raw)).sum(axis=1), 1)
