"""Weighs a version against the champion, and promotes it."""

from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd
from mlflow.entities.model_registry import ModelVersion

from genevote.errors import InputError
from genevote.evaluation.promotion import METRIC, Evidence, objections, paired
from genevote.evaluation.results import flattened
from genevote.reporting.notebook import Summary
from genevote.reporting.numbers import percent_interval
from genevote.tracking import versions
from genevote.tracking.champion import current_champion, history_of, move_champion
from genevote.tracking.evidence import UNREADABLE, read_scored
from genevote.tracking.store import Store
from genevote.tracking.validation_records import records_of_arm
from genevote.tracking.version_table import version_table

LONGEST_OBJECTIONS = 2000  # characters, in the tag that records a move


@dataclass(frozen=True, eq=False, repr=False)
class Promotion:
    """The case for and against making a version the champion. A notebook shows it as a table.

    Attributes
    ----------
    name : str
        The registered model.
    version : str
        The version that was weighed.
    champion : str or None
        The champion until then, with which it was compared.
    table : DataFrame
        The two versions' rows of `list_models`.
    evidence : list of str
        Their validations and paired differences, in words.
    objections : list of str
        What speaks against the version.
    is_promoted : bool
        Whether the version is the champion now.

    Examples
    --------
    >>> gv.promote("er").outcome  # doctest: +SKIP
    'er@champion is now version 1.'
    """

    name: str
    version: str
    champion: str | None
    table: pd.DataFrame
    evidence: list[str]
    objections: list[str]
    is_promoted: bool = False

    @property
    def outcome(self) -> str:
        """What became of it, in one sentence."""
        reasons = "; ".join(self.objections)
        if self.version == self.champion:
            return f"Version {self.version} of {self.name} is the champion already."
        if not self.is_promoted:
            return f"Version {self.version} is not promoted: {reasons or 'it was only reviewed'}."
        forced = f", by force, although {reasons}" if reasons else ""
        return f"{self.name}@champion is now version {self.version}{forced}."

    def __repr__(self) -> str:
        return Summary(self.outcome, [self.table], self.evidence).text()

    def _repr_html_(self) -> str:
        return Summary(self.outcome, [self.table], self.evidence).html()


class PromotionRefused(InputError):
    """`promote` found objections, and moved no alias.

    Attributes
    ----------
    promotion : Promotion
        The `objections`, the `evidence` and the `table`.

    Examples
    --------
    >>> try:  # doctest: +SKIP
    ...     gv.promote("er")
    ... except gv.PromotionRefused as refusal:
    ...     print(refusal.promotion.objections)
    """

    def __init__(self, promotion: Promotion) -> None:
        super().__init__(promotion)
        self.promotion = promotion

    def __str__(self) -> str:
        return f"{self.promotion.outcome} force=true overrides this."


def review(store: Store, reference: str) -> Promotion:
    """Gather the evidence. A name alone means its challenger. No alias is moved."""
    version = versions.find_version(store, reference, "challenger")
    name, number = version.name, str(version.version)
    champion = current_champion(versions.existing_model(store, name))
    table = version_table(store, name)
    table = table[table["version"].isin([number, champion])]
    if champion == number:
        return Promotion(name, number, champion, table, [], [])

    ours = evidence_of(store, version)
    lines = [_versions_tried(store, version), *_validation_lines(number, ours)]
    if champion is None:
        return Promotion(name, number, champion, table, lines, list(objections(ours, None)))
    try:
        theirs = evidence_of(store, versions.find_version(store, name, champion))
    except InputError as error:  # `force` must be able to replace a broken champion
        reason = f"it cannot be compared with the champion ({error})"
        return Promotion(name, number, champion, table, lines, [*objections(ours, None), reason])
    lines += _validation_lines(champion, theirs)
    differences = paired(ours, theirs)
    for title, difference in differences.items():
        gain = percent_interval(flattened({"gain": difference}), "gain", "+")
        lines.append(f"Version {number} − champion, balanced accuracy in {title}: {gain}")
    return Promotion(name, number, champion, table, lines, list(objections(ours, differences)))


def make_champion(store: Store, promotion: Promotion, *, force: bool = False) -> Promotion:
    """Move the alias, if there is no objection or `force` overrides it."""
    reasons = "; ".join(promotion.objections)
    if reasons and not force:
        raise PromotionRefused(promotion)
    promoted = replace(promotion, is_promoted=True)
    if promotion.version == promotion.champion:
        return promoted
    with store.lock():
        model = versions.existing_model(store, promotion.name)
        if current_champion(model) != promotion.champion:
            raise InputError(
                f"The champion of {model.name} has just changed. Promote again to compare."
            )
        history = [*history_of(store, model), promotion.version]
        overrode = reasons[:LONGEST_OBJECTIONS]
        move_champion(store, model, history, "promote", force=bool(reasons), overrode=overrode)
    return promoted


def evidence_of(store: Store, version: ModelVersion) -> Evidence:
    try:
        model = versions.model_of(store, version)
        cross_validation = None
        if not model.adaptation:
            cross_validation = read_scored(store, str(version.run_id), version.tags)
    except UNREADABLE as error:
        raise InputError(
            f"The files of {version.name} version {version.version} cannot be read. If its run "
            "was erased, train it again."
        ) from error
    records = records_of_arm(store, version)
    own = [record for record in records if record.arm_run_id == version.run_id]
    predictions = {}
    for record in own:
        with suppress(*UNREADABLE):  # the record outlives the run
            predictions[record.run_id] = read_scored(store, record.run_id, version.tags)
    others = [record for record in records if record.arm_run_id != version.run_id]
    return Evidence(version.tags["data_digest"], model, cross_validation, own, others, predictions)


def _versions_tried(store: Store, version: ModelVersion) -> str:
    digest = version.tags["data_digest"]
    tried = sum(other.tags.get("data_digest") == digest for other in versions.all_versions(store))
    caution = " The best of several scores too high, so validate it." if tried > 1 else ""
    return f"Versions tried on this data: {tried}.{caution}"


def _validation_lines(number: str, evidence: Evidence) -> list[str]:
    lines = []
    for record, scored in evidence.scored_validations():
        metric = METRIC if METRIC in scored.estimates else "accuracy"
        score = percent_interval(flattened(scored.estimates), metric)
        lines.append(f"Version {number}, {metric.replace('_', ' ')} in {record.title}: {score}")
    return lines
