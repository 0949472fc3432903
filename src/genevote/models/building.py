"""Makes a model from an arm's fitted steps, with all that it must remember of its samples."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from genevote.arrays import Floats, Ints
from genevote.models.class_summary import ClassMoments, ClassSummary
from genevote.models.input_checks import InputChecks
from genevote.models.model import Model
from genevote.models.references import Inputs, Normalise
from genevote.models.steps import Step, scorer_of
from genevote.models.training_summary import TrainingSummary, fingerprints
from genevote.models.usual_levels import usual_levels


@dataclass(frozen=True, eq=False)
class ModelBuilder:
    """For the models of one set of training samples, which share its statistics."""

    raw: Floats
    codes: Ints
    names: list[str]
    classes: list[str]
    transform: str
    _moments: dict[Hashable, ClassMoments] = field(default_factory=dict, init=False)

    def model(
        self, panel: Ints, panel_steps: Sequence[Step], normalise: Normalise | None = None
    ) -> Model:
        """From the steps that an arm fitted on these columns of the whole transformed matrix."""
        raw, names, transform = self.raw, self.names, self.transform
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
            classes=self.classes,
            steps=steps,
            panel_columns=inputs.panel_columns,
            checks=checks,
            fingerprints=fingerprints(values if len(panel) else values[:0]),
            training=self._training_summary,
        )
        if not len(panel):
            return model
        summary = ClassSummary.of(self._class_moments(inputs, ranks=any_scale), names, panel)
        usual = [] if any_scale else usual_levels(raw, names, panel, self.codes, inputs.totals(raw))
        return replace(model, class_summary=summary, usual_levels=usual)

    @cached_property
    def _training_summary(self) -> TrainingSummary:
        return TrainingSummary.of(self.raw, self.names, self.transform)

    def _class_moments(self, inputs: Inputs, *, ranks: bool) -> ClassMoments:
        key = (ranks, inputs.normalise.columns.tobytes() if inputs.normalise else None)
        if key not in self._moments:
            values = inputs.normalised(self.raw)
            self._moments[key] = ClassMoments.of(values, self.codes, ranks=ranks)
        return self._moments[key]
