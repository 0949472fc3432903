"""A nested comparison as a list of independent jobs, and its results from theirs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from threadpoolctl import threadpool_limits

from genevote.arrays import Ints
from genevote.cohort.cohort import Cohort
from genevote.cohort.samples import Samples
from genevote.errors import InputError
from genevote.evaluation.fitting import ArmFit
from genevote.evaluation.permutation import METRIC, PermutationTest, permutation
from genevote.evaluation.plan_findings import plan_findings
from genevote.evaluation.preflight import check_own_arms
from genevote.evaluation.results import Comparison
from genevote.evaluation.settings import Plan
from genevote.evaluation.splits import Split, final_split, outer_splits, split_findings
from genevote.evaluation.summary import score_calls, summarise

Fits = dict[str, ArmFit]


@dataclass(frozen=True)
class Job:
    codes: Ints
    split: Split
    plan: Plan


@dataclass(frozen=True, eq=False)
class NestedCV:
    cohort: Cohort
    samples: Samples  # one object for all points of a sweep that share a cohort
    plan: Plan
    splits: list[Split]
    permutations: list[tuple[Cohort, list[Split]]]

    @classmethod
    def of(cls, cohort: Cohort, plan: Plan) -> Self:
        """Draw every fold, so that a cohort that cannot be split is refused before any fit."""
        splits = outer_splits(cohort, plan.cv, plan.seed)
        for finding in cohort.findings:
            if finding.stops_a_run:
                raise InputError(finding.text)
        findings = [*split_findings(cohort, plan.cv, splits), *plan_findings(cohort, plan, splits)]
        check_own_arms(cohort.samples, splits, plan)
        permutations = [permutation(cohort, plan, number) for number in range(plan.permutations)]
        return cls(cohort.noting(*findings), cohort.samples, plan, splits, permutations)

    @cached_property
    def jobs(self) -> list[Job]:
        """The final fit first, as it is the longest; the outer folds; each permutation's folds."""
        challenger = [arm for arm in self.plan.arms if arm.name == self.plan.challenger]
        alone = self.plan.model_copy(update={"arms": challenger})
        return [
            *(
                Job(self.cohort.codes, s, self.plan)
                for s in (final_split(len(self.cohort.X)), *self.splits)
            ),
            *(Job(c.codes, split, alone) for c, splits in self.permutations for split in splits),
        ]

    def comparison(self, fits: list[Fits]) -> Comparison:
        """The results, from one entry for each job."""
        remaining, name = iter(fits), self.plan.challenger
        final, folds = next(remaining), [next(remaining) for _ in self.splits]
        with threadpool_limits(1):  # beside busy workers, BLAS's threads only wait for each other
            arms = summarise(self.cohort, self.plan, self.splits, folds, final)
        permuted = [
            score_calls(cohort, splits, [next(remaining)[name].test for _ in splits]).values[METRIC]
            for cohort, splits in self.permutations
        ]
        test = PermutationTest(arms[name].metrics[METRIC], permuted) if permuted else None
        return Comparison(self.cohort, self.plan, arms, test).with_differences()
