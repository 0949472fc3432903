"""The model that users get: from a table of named genes to a table of calls."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genevote.errors import InputError, first_few
from genevote.models.panel import PanelModel


@dataclass(frozen=True)
class Predictor:
    genes: list[str]
    classes: list[str]
    panel: PanelModel

    def predict(self, samples: pd.DataFrame) -> pd.DataFrame:
        """`predicted`, `p_<class>` and `warning` for each row."""
        missing = [gene for gene in self.genes if gene not in samples.columns]
        if missing:
            raise InputError(
                f"The samples lack {len(missing):,} of the model's {len(self.genes):,} genes: "
                f"{first_few(missing)}."
            )
        calls, probabilities = self.panel.call(samples[self.genes].to_numpy(dtype=np.float64))
        table = pd.DataFrame(probabilities, samples.index, [f"p_{name}" for name in self.classes])
        table.insert(0, "predicted", np.array(self.classes)[calls])
        table["warning"] = ""
        return table

    def example(self) -> pd.DataFrame:
        """A row of the training means, which is no patient's."""
        return pd.DataFrame(self.panel.scaling.fill[None], columns=self.genes)
