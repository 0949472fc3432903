"""From keys and data to the points of a run or a sweep, each checked before the first is fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from genevote.cohort.cohort import Cohort
from genevote.config.schema import RunConfig
from genevote.errors import InputError
from genevote.evaluation.nested_cv import NestedCV
from genevote.evaluation.preflight import check_plan
from genevote.io.download import Unavailable
from genevote.io.memory import IN_MEMORY, Source, as_source, dataset_key
from genevote.io.options import CohortOptions
from genevote.workflows.keywords import take_source
from genevote.workflows.reading import Sources, cohort_of


@dataclass(frozen=True)
class Points:
    configs: list[RunConfig]
    nested_cvs: list[NestedCV]
    missing: dict[str, str]  # the data sets that `skip_missing` let go, and why


def without_data(keys: Mapping[str, Any]) -> tuple[dict[str, Any], Sources]:
    """The keys with a name in place of each data set, and the data. A list of them is swept."""
    keys, swept = dict(keys), dict(keys.get("sweep") or {})
    if keys.get("studies") is not None:
        return _without_studies(keys)
    if isinstance(keys.get("dataset"), list | tuple) and "dataset" not in swept:
        swept["dataset"] = keys.pop("dataset")
    if isinstance(swept.get("dataset"), list | tuple):
        if "dataset" in keys:
            raise InputError("dataset is given twice, as data and in sweep=. Keep one.")
        sources = _by_key([as_source(data) for data in swept["dataset"]])
        return keys | {"sweep": swept | {"dataset": list(sources)}}, sources
    is_named_elsewhere = "dataset" in swept or keys.get("experiment") or keys.get("resume")
    if "dataset" not in keys and is_named_elsewhere:
        return keys, {}
    source = take_source(keys)
    if isinstance(source, Cohort) and source.covariates is not None and not keys.get("covariates"):
        keys["covariates"] = list(source.covariate_levels)
    return keys | {"dataset": dataset_key(source)}, _by_key([source])


def _without_studies(keys: dict[str, Any]) -> tuple[dict[str, Any], Sources]:
    """`studies` is a list of data, or a dict of them by name."""
    if "dataset" in keys:
        raise InputError("data and studies= both name the data. Keep one.")
    studies, sources = keys["studies"], {}
    if isinstance(studies, str):
        return keys, {}
    if isinstance(studies, Mapping):
        sources = {f"{name}{IN_MEMORY}": as_source(data) for name, data in studies.items()}
    for number, data in enumerate([] if sources else map(as_source, studies), 1):
        key = dataset_key(data)
        is_nameless = not isinstance(data, str | Cohort) or key in sources
        sources[f"study_{number}{IN_MEMORY}" if is_nameless else key] = data
    return keys | {"studies": list(sources)}, sources


def _by_key(sources: list[Source]) -> Sources:
    by_key = {dataset_key(source): source for source in sources}
    if len(by_key) < len(sources):
        raise InputError(
            "Two data sets of the sweep have one name. Give each its own, as in "
            "dataclasses.replace(load_cohort(frame, label=...), name='a')."
        )
    return by_key


def refuse_sweep(n_points: int, function: str) -> None:
    if n_points > 1:
        raise InputError(
            f"These keys make a sweep of {n_points} points, and `{function}` takes one. Use "
            "`genevote.sweep`."
        )


def prepare(asked: Sequence[RunConfig], sources: Sources) -> Points:
    cohorts: dict[str, Cohort] = {}  # points that differ in seed or arms share one matrix
    points, n_missing = Points([], [], {}), 0
    for config in asked:
        plan = config.plan()
        check_plan(plan)
        reading = config.model_dump_json(
            include={"dataset", "studies", "sheets", "cv", *CohortOptions.model_fields}
        )
        try:
            if reading not in cohorts:
                cohorts[reading] = cohort_of(config, sources)
        except Unavailable as error:
            points.missing[str(config.dataset)] = str(error)
            n_missing += 1
            if not config.skip_missing or n_missing == len(asked):
                raise
        else:
            points.configs.append(config)
            points.nested_cvs.append(NestedCV.of(cohorts[reading], plan))
    return points
