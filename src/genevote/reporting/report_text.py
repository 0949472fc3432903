"""The report's sentences."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from genevote import __version__
from genevote.cohort.transform import TRANSFORMS
from genevote.evaluation.results import ArmResult, Comparison
from genevote.evaluation.search import search_space, small_grid
from genevote.models.model import Model
from genevote.models.scaling import Scaling
from genevote.models.tree import LEAF
from genevote.reporting.numbers import percent_interval


def expectation(comparison: Comparison) -> list[str]:
    result, cohort = comparison.challenger, comparison.cohort
    metrics, chance = result.metrics, 1 / len(cohort.classes)
    proviso = ", but only if they are confounded in the same way" if cohort.caveats else ""
    sentences = [
        f"On new samples like these, expect {result.arm.name} to call {metrics['accuracy']:.0%} "
        f"right (95% interval {metrics['accuracy_ci_low']:.0%} to "
        f"{metrics['accuracy_ci_high']:.0%}){proviso}.",
        f"Its balanced accuracy is {percent_interval(metrics, 'balanced_accuracy')} %, against "
        f"{chance:.0%} for guessing.",
    ]
    if metrics["balanced_accuracy_ci_low"] <= chance:
        sentences.append("These data do not show that it is better than guessing.")
    if cohort.positive_class:
        sentences.append(
            f"For {cohort.positive_class}, sensitivity is "
            f"{percent_interval(metrics, 'sensitivity')} % "
            f"and specificity {percent_interval(metrics, 'specificity')} %."
        )
    return sentences


def tuning_verdicts(comparison: Comparison) -> list[str]:
    verdicts = []
    for name, result in comparison.arms.items():
        if gains := comparison.gains(name):
            verdict = "the data cannot tell whether tuning beat the fixed choices"
            if gains["accuracy_gain_ci_low"] > 0:
                verdict = "tuning beat the fixed choices"
            elif gains["accuracy_gain_ci_high"] < 0:
                verdict = "tuning did worse than the fixed choices"
            points = percent_interval(gains, "accuracy_gain", "+")
            verdicts.append(f"{name} against {result.arm.twin}: {points} points, so {verdict}.")
    return verdicts


def tree_rules(model: Model) -> str | None:
    """The model's tree, or its vote's, with cut points in the units of the data."""
    tree = model.scorer.rules()
    if tree is None:
        return None
    scaling, panel = model.step(Scaling), model.panel
    classes = np.array(model.classes)[np.argsort(model.scorer_columns)]

    def lines(node: int, depth: int) -> Iterator[str]:
        branch = "|   " * depth + "|--- "
        if tree.left[node] == LEAF:
            yield f"{branch}class: {classes[tree.shares[node].argmax()]}"
            return
        gene = tree.genes[node]
        cut = tree.cuts[node] * scaling.spread[gene] + scaling.offset[gene]
        for sign, child in (("<=", tree.left[node]), ("> ", tree.right[node])):
            yield f"{branch}{panel[gene]} {sign} {cut:.3f}"
            yield from lines(child, depth + 1)

    return "\n".join(lines(0, 0))


def methods_paragraph(comparison: Comparison) -> str:
    cohort, plan = comparison.cohort, comparison.plan
    libraries = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "optuna", "numpy"))
    sentences = [
        f"We analysed {len(cohort.X):,} samples and {cohort.X.shape[1]:,} genes (data digest "
        f"{cohort.digest}; transform: {TRANSFORMS[cohort.transform]}) with genevote {__version__} "
        f"({libraries}) and seed {plan.seed}.",
        *(f"The arm {arm.name} {arm.summary}." for arm in plan.arms if arm.summary),
        *cohort.caveats,
        f"Scores come from {_outer_loop(comparison)}.",
        "Imputation, scaling, gene selection and tuning used the training part only.",
        *(_search(result, comparison) for result in comparison.arms.values() if result.arm.tuned),
        "Intervals are at 95%: score (Wilson) intervals for rates and F1, and beta intervals from "
        "DeLong's variance for AUC and the delta method's for MCC and Brier. Each rests on the "
        "metric's independent samples, and widens to the Nadeau-Bengio variance "
        "where that is larger.",
    ]
    if len(plan.arms) > 1:
        sentences.append(
            "Differences between arms are paired t intervals with that variance, Bonferroni-"
            f"corrected where arms are set against {plan.challenger}, which was named beforehand."
        )
    if plan.permutations:
        sentences.append(
            f"The whole procedure of {plan.challenger} was repeated under "
            f"{plan.permutations} label "
            "permutations, within groups that have several labels and between the others, and "
            "compared by balanced accuracy."
        )
    return " ".join([*sentences, "Each final model comes from the same procedure on all samples."])


def _outer_loop(comparison: Comparison) -> str:
    cohort, predictions = comparison.cohort, comparison.challenger.predictions
    folds, repeats = predictions["fold"].nunique(), predictions["repeat"].nunique()
    loop = f"{repeats} × stratified {folds}-fold cross-validation"
    if cohort.folds is not None:
        loop = f"leaving out each of the {folds} values of '{cohort.folds.name}' in turn, "
        loop += "in the inner loop too where two or more remained, and averaging their scores"
    if cohort.groups is None:
        return loop
    return (
        f"{loop}, which kept each of {cohort.groups.nunique()} groups ({cohort.groups.name}) whole"
    )


def _search(result: ArmResult, comparison: Comparison) -> str:
    plan, arm, trials = comparison.plan, result.arm, result.trials["trial"].max() + 1
    how = f"tried all its {trials} candidates"
    if not small_grid(search_space(arm, comparison.cohort.X.shape[1]), plan.search.trials):
        pruning = " with median pruning" if plan.search.prune else ""
        how = f"ran {trials} trials of Optuna's {plan.search.sampler}{pruning}"
    cost = f" plus {arm.doubling_cost} for each doubling of the panel" if arm.doubling_cost else ""
    return (
        f"In each training part, {arm.name} {how} on up to {plan.cv.inner_folds} inner folds, "
        f"minimising the Brier score{cost}."
    )
