"""The correlation paper's cross-validation, and its tests of normality."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import stats

from genevote.arrays import Floats
from genevote.cohort.cohort import Cohort
from genevote.cohort.samples import GeneRoles, Samples
from genevote.estimators.target_correlation import TargetCorrelationSelector
from genevote.evaluation import metrics
from genevote.evaluation.fitting import fit_split
from genevote.evaluation.settings import ArmConfig, Parameter, Plan
from genevote.evaluation.splits import Split, outer_splits
from genevote.models.scaling import min_max
from genevote.papers.cells import LEAK_FREE, PAPER, Measurement

FEWEST_FOR_NORMALITY = 4


@dataclass(frozen=True)
class CorrelationFold:
    dataset: str
    threshold: float
    protocol: str
    split: Split
    plan: Plan


def fold_jobs(
    cohort: Cohort, plan: Plan, thresholds: list[float]
) -> Iterator[tuple[Samples, CorrelationFold]]:
    """The arguments of `measure_fold`. `plan` holds the one arm `pcc_paper`."""
    ungrouped = Cohort(cohort.X, cohort.y)
    scaled = min_max(cohort.values).apply(cohort.values)
    for threshold in thresholds:
        # The paper's protocol: genes from all samples, so that the engine has none left to drop.
        chosen = TargetCorrelationSelector(threshold=threshold).fit_transform(scaled, cohort.codes)
        for protocol, values, grouped, cut in (
            (PAPER, chosen, ungrouped, 0.0),
            (LEAK_FREE, cohort.values, cohort, threshold),
        ):
            searched = _variant(plan.arms[0], "searched_tree", threshold=cut)
            plain = _variant(searched, "plain_tree", max_depth=len(values))
            trees = plan.model_copy(update={"arms": [plain, searched]})
            for split in outer_splits(grouped, plan.cv, plan.seed):
                fold = CorrelationFold(cohort.name, threshold, protocol, split, trees)
                yield replace(grouped.samples, values=values, roles=GeneRoles()), fold


def measure_fold(samples: Samples, fold: CorrelationFold) -> list[Measurement]:
    measurements = []
    for tree, fit in fit_split(samples, fold.split, fold.plan).items():
        matrix = metrics.confusion(samples.codes[fold.split.test], fit.test[0], 2)
        recalls, _, f1s = metrics.class_scores(matrix)
        scores = {
            "n_genes": len(fit.genes),
            "accuracy": matrix.trace() / matrix.sum(),
            "auc": recalls.mean(),  # the paper's (1 + TPR − FPR) / 2
            "sensitivity": recalls[0],  # the paper's is the recall of the first class
            "specificity": recalls[1],
            **{f"recall_{code}": value for code, value in enumerate(recalls)},
            **{f"f1_{code}": value for code, value in enumerate(f1s)},
        }
        measurements += [
            Measurement(fold.dataset, str(fold.threshold), tree, metric, fold.protocol, value)
            for metric, value in scores.items()
        ]
    return measurements


def normality(measurements: list[Measurement]) -> list[Measurement]:
    """Table 9: are the data sets' mean scores normally distributed?"""
    table = pd.DataFrame(measurements, columns=Measurement._fields)
    table = table[table["metric"].isin(["auc", "sensitivity", "specificity"])]
    tests = []
    for keys, cell in table.groupby(["genes", "classifier", "metric", "protocol"]):
        threshold, tree, metric, protocol = keys
        means = cell.groupby("dataset")["value"].mean().to_numpy()
        if len(means) >= FEWEST_FOR_NORMALITY:
            tests += [
                Measurement("all", threshold, tree, f"{metric}_{name}", protocol, value)
                for name, value in normality_tests(means).items()
            ]
    return tests


def normality_tests(values: Floats) -> dict[str, float]:
    """Kolmogorov-Smirnov with Lilliefors's correction, by simulation, and Shapiro-Wilk."""
    ks = stats.goodness_of_fit(stats.norm, values, statistic="ks", rng=np.random.default_rng(0))
    shapiro = stats.shapiro(values)
    return {
        "ks": ks.statistic,
        "ks_p": ks.pvalue,
        "shapiro": shapiro.statistic,
        "shapiro_p": shapiro.pvalue,
    }


def _variant(arm: ArmConfig, name: str, **values: float) -> ArmConfig:
    params = arm.params | {key: Parameter(value=value) for key, value in values.items()}
    return arm.model_copy(update={"name": name, "params": params})
