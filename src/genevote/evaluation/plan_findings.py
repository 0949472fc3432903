"""What a cohort cannot give that the keys ask for, found before any fit."""

from collections.abc import Iterator

from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.covariates import check_covariates_vary
from genevote.cohort.vocabulary import CONTROL
from genevote.errors import InputError
from genevote.evaluation.operating_point import samples_needed
from genevote.evaluation.settings import Plan
from genevote.evaluation.splits import Split, independent_counts

# A cut-off is one of the lowest scores of a class. With fewer below it, it varies widely.
SAMPLES_BELOW_A_STEADY_CUT = 3


def plan_findings(cohort: Cohort, plan: Plan, splits: list[Split]) -> list[Finding]:
    check_covariates_vary(cohort)
    return [*_panel_findings(cohort, plan), *_target_findings(cohort, plan, splits)]


def _panel_findings(cohort: Cohort, plan: Plan) -> Iterator[Finding]:
    if plan.max_genes and len(cohort.included) > plan.max_genes:
        raise InputError(
            f"include= names {len(cohort.included)} genes, and max_genes is {plan.max_genes}. "
            "Raise it, or include fewer."
        )
    free = ", ".join(
        arm.name
        for arm in plan.arms
        if not arm.load_recipe().chooses_genes and not arm.with_covariates
    )
    if free and plan.max_genes:
        yield Finding(f"max_genes cannot cap {free}.")
    if free and cohort.included:
        yield Finding(f"include= cannot force a gene into {free}.")


def _target_findings(cohort: Cohort, plan: Plan, splits: list[Split]) -> Iterator[Finding]:
    asked, positive = plan.targets.model_dump(exclude_none=True), cohort.samples.positive
    name = cohort.positive_class
    if asked and name and cohort.positive is None and CONTROL.search(name):
        text = f"The positive class is '{name}', as it is the rarer. positive= names the other."
        yield Finding(text, warning=True)
    for key, target in asked.items():
        if positive is None:
            raise InputError(
                f"{key}= needs two classes, and there are {len(cohort.classes)}. Keep two with "
                "classes=[...]."
            )
        if key == "prevalence":
            continue
        code = positive if key == "sensitivity" else 1 - positive
        trained = (independent_counts(cohort.codes[s.train], cohort.units[s.train]) for s in splits)
        count, needed = min(counts[code] for counts in trained), samples_needed(target)
        have = f"a fold trains on {count:,} independent samples of '{cohort.classes[code]}'"
        if count < needed:
            yield Finding(
                f"Too few samples for {key}={target:g}: {have}, and {needed:,} are needed. The "
                f"cut-off keeps all of them, and should reach about {count / (count + 1):.0%}.",
                warning=True,
            )
        elif count < SAMPLES_BELOW_A_STEADY_CUT * needed:
            yield Finding(
                f"Few samples for {key}={target:g}: {have}, so the cut-off rests on the most "
                "extreme one or two. Read the interval of what it achieved."
            )
