"""Makes a model from an arm's fitted steps, with all that it must remember of its samples."""

from collections.abc import Sequence
from dataclasses import replace

from genevote.arrays import Floats, Ints
from genevote.models.class_summary import ClassSummary
from genevote.models.input_checks import InputChecks
from genevote.models.model import Model
from genevote.models.references import Inputs, Normalise
from genevote.models.steps import Step, scorer_of
from genevote.models.training_summary import TrainingSummary, fingerprints
from genevote.models.usual_levels import usual_levels


def fitted_model(
    panel: Ints,
    panel_steps: Sequence[Step],
    raw: Floats,
    codes: Ints,
    names: list[str],
    classes: list[str],
    transform: str,
    normalise: Normalise | None = None,
) -> Model:
    """From the steps that an arm fitted on these columns of the whole transformed matrix."""
    any_scale = scorer_of(panel_steps).uses_order_alone
    as_given = any_scale or not len(panel)
    inputs = Inputs(panel, len(names), transform, normalise)
    if as_given:
        inputs = replace(inputs, transform="none", normalise=None)
    values, steps = raw[:, inputs.columns], [*inputs.steps, *panel_steps]
    if as_given:
        checks = InputChecks.of_ranks(values, steps)
    else:
        checks = InputChecks.of_values(values, transform, steps, whole=raw)
    model = Model(
        genes=[names[column] for column in inputs.columns],
        classes=classes,
        steps=steps,
        panel_columns=inputs.panel_columns,
        checks=checks,
        fingerprints=fingerprints(values if len(panel) else values[:0]),
        training=TrainingSummary.of(raw, names, transform),
    )
    if not len(panel):
        return model
    summary = ClassSummary.of(inputs.normalised(raw), codes, names, panel, ranks=any_scale)
    usual = [] if any_scale else usual_levels(raw, names, panel, codes, inputs.totals(raw))
    return replace(model, class_summary=summary, usual_levels=usual)
