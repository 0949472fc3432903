"""Synthetic rows with a model's outputs for them, which it must give again whenever it loads."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genevote.arrays import Floats, Ints
from genevote.models.model import Model
from genevote.models.plain_data import PlainData
from genevote.models.steps import Calls, call

SPREADS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # of a gene's mean: to reach each class on any scale
TOLERANCE = 1e-6  # other processors and libraries round otherwise


@dataclass(frozen=True, eq=False)
class Replay(PlainData):
    kind = "replay"
    rows: Floats  # the training means with noise, so no patient's
    codes: Ints
    probabilities: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        means = model.checks.means
        noise = np.random.default_rng(0).normal(size=(len(SPREADS), len(means)))
        rows = (means + noise * np.outer(SPREADS, np.abs(means) + 1)).astype(np.float32)
        return cls(rows, *_calls(model, rows))

    def holds_for(self, model: Model) -> bool:
        codes, probabilities = _calls(model, self.rows)
        is_close = np.allclose(probabilities, self.probabilities, rtol=0, atol=TOLERANCE)
        return is_close and np.array_equal(codes, self.codes)


def _calls(model: Model, rows: Floats) -> Calls:
    """Each covariate is 0, 1, 2, ..., which also goes through a categorical one's levels."""
    covariates = np.outer(np.arange(len(rows)), np.ones(len(model.covariates)))
    return call(model.steps, rows.astype(np.float64), covariates)
