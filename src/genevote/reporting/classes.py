"""Each class's own sensitivity, which a headline can hide."""

import pandas as pd

from genevote.evaluation.failure import LOWEST_RECALL
from genevote.evaluation.results import flattened
from genevote.evaluation.scoring import Scored
from genevote.reporting.numbers import percent_interval


def class_table(scored: Scored) -> pd.DataFrame:
    """Numbered as in the figures."""
    rows = [
        {
            "class": f"{scored.classes.index(name) + 1}: {name}",
            "called right": _called_right(scored, name),
            "sensitivity %": percent_interval(flattened({"rate": rate}), "rate"),
        }
        for name, rate in scored.sensitivities.items()
    ]
    return pd.DataFrame(rows)


def failing_classes(scored: Scored, subject: str) -> list[str]:
    """A sentence for each class of which most samples are called wrongly."""
    return [
        f"{subject} fails on {name}: it finds {_called_right(scored, name)}, a sensitivity of "
        f"{percent_interval(flattened({'rate': rate}), 'rate')} %."
        for name, rate in scored.sensitivities.items()
        if rate.value < LOWEST_RECALL
    ]


def _called_right(scored: Scored, name: str) -> str:
    """Averaged over the repeats."""
    rows = scored.predictions[scored.predictions["label"] == name]
    repeats = scored.predictions["repeat"].nunique()
    return f"{round((rows['predicted'] == name).sum() / repeats, 1):g} of {len(rows) // repeats}"
