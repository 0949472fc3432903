"""The clinical columns that a model needs, and their values in a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from genevote.arrays import Floats
from genevote.cohort.covariate_values import coded
from genevote.cohort.names import find_name
from genevote.errors import InputError, first_few
from genevote.models.plain_data import PlainData

LEEWAY = 0.5  # of a number's training range, on either side. Beyond it, a line is no guide


@dataclass(frozen=True, eq=False)
class Covariates(PlainData):
    kind = "covariates"
    names: list[str] = field(default_factory=list)
    levels: list[list[str]] = field(default_factory=list)  # none for a number
    ranges: list[list[float]] = field(default_factory=list)  # the lowest and highest in training
    leeway: float = LEEWAY

    @classmethod
    def of(cls, levels: Mapping[str, list[str]], values: Floats) -> Self:
        ranges = [[float(np.nanmin(own)), float(np.nanmax(own))] for own in values.T]
        return cls(list(levels), list(levels.values()), ranges)

    @property
    def terms(self) -> list[str]:
        """One for a number, and one for each level."""
        pairs = zip(self.names, self.levels, strict=True)
        named = ([f"{name}={level}" for level in levels] or [name] for name, levels in pairs)
        return [term for terms in named for term in terms]

    def example(self) -> dict[str, object]:
        columns = zip(self.names, self.levels, self.ranges, strict=True)
        return {name: levels[0] if levels else sum(ends) / 2 for name, levels, ends in columns}

    def read(self, samples: pd.DataFrame) -> tuple[Floats, list[str]]:
        """The values, and for each row why it can get no call, or an empty string."""
        values, refusals = np.empty((len(samples), len(self.names))), [""] * len(samples)
        for number, place in enumerate(self._places(samples)):
            name, levels, cells = self.names[number], self.levels[number], samples.iloc[:, place]
            values[:, number], is_unknown = coded(cells, levels)
            expected = f"none of {first_few(levels, 20)}" if levels else "no number"
            for row in np.flatnonzero(is_unknown):
                refusals[row] = f"its {name} is '{cells.iloc[row]}', which is {expected}"
            low, high = self.ranges[number]
            beyond = np.abs(values[:, number] - np.clip(values[:, number], low, high))
            for row in np.flatnonzero(beyond > self.leeway * (high - low)):
                refusals[row] = (
                    f"its {name} is {values[row, number]:g}, far from the training samples' "
                    f"{low:g} to {high:g}, as another unit or a code for a gap would be"
                )
        return values, refusals

    def warnings(self, values: Floats) -> list[str]:
        names = np.array(self.names, dtype=object)
        return [
            f"no value of {', '.join(names[gaps])}, so the training mean was used"
            if gaps.any()
            else ""
            for gaps in np.isnan(values)
        ]

    def _places(self, samples: pd.DataFrame) -> list[int]:
        offered = list(map(str, samples.columns)) if self.names else []
        places = {name: find_name(name, offered) for name in self.names}
        if lacking := [name for name, place in places.items() if place is None]:
            raise InputError(
                f"The model needs the covariates {', '.join(self.names)}, and the samples lack "
                f"{', '.join(lacking)}. Add those columns, or name a table of them with sheet=."
            )
        return [place for place in places.values() if place is not None]
