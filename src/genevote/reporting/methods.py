"""The methods paragraph, fit to paste into a paper."""

from collections.abc import Iterator
from importlib.metadata import version

from genevote import __version__
from genevote.arms import assay
from genevote.cohort.cohort import Cohort
from genevote.cohort.transform import MOST_REFERENCES
from genevote.errors import first_few
from genevote.evaluation.results import ArmResult, Comparison
from genevote.evaluation.scoring import Scored
from genevote.evaluation.search import search_space, small_grid
from genevote.models.assumptions import describe_cut_off, describe_probabilities, percent
from genevote.models.model import Model

INTERVALS = (
    "Intervals are at 95%: score (Wilson) intervals for rates and F1, and beta intervals from "
    "DeLong's variance for the AUC and the delta method's for MCC and the Brier score."
)
CALIBRATION = (
    "The calibration slope and intercept come from Firth's logistic regression on the predicted "
    "log-odds, with Wald intervals."
)


def papers_of(comparison: Comparison) -> list[str]:
    papers = (arm.load_recipe().paper for arm in comparison.plan.arms)
    return list(dict.fromkeys(filter(None, papers)))


def methods_paragraph(comparison: Comparison) -> str:
    cohort, plan = comparison.cohort, comparison.plan
    libraries = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "optuna", "numpy"))
    classes = ", ".join(f"{cohort.labels.count(name):,} {name}" for name in cohort.classes)
    sentences = [
        f"We analysed {len(cohort.X):,} samples ({classes}) and {cohort.X.shape[1]:,} genes with "
        f"genevote {__version__} ({libraries}; random seed {plan.seed}).",
        *_preparation(comparison),
        *cohort.caveats,
        *(f"The method “{arm.name}” {arm.summary}." for arm in plan.arms if arm.summary),
        *papers_of(comparison),
        f"Performance was estimated by {_outer_loop(comparison)}.",
        "Everything that is learned from data, from imputation and gene selection to tuning and "
        "calibration, used only the training part of each fold.",
        *_searches(comparison),
        *_operating_point(comparison),
        f"{INTERVALS} Each rests on the metric's independent samples, and widens to the "
        "Nadeau-Bengio variance where that is larger.",
    ]
    if len(plan.arms) > 1:
        sentences.append(
            "Differences between methods are paired t intervals with that variance, Bonferroni-"
            f"corrected where they are set against “{plan.challenger}”, which was named beforehand."
        )
    if plan.permutations:
        sentences.append(
            f"The whole procedure of “{plan.challenger}” was repeated under {plan.permutations} "
            "label permutations, within groups that have several labels and between the others, "
            "and compared by balanced accuracy."
        )
    ending = [CALIBRATION, "Each final model comes from the same procedure on all samples."]
    return " ".join([*sentences, *ending])


def validation_paragraph(model: Model, scored: Scored, n_independent: int) -> str:
    sentences = [
        f"The locked model was applied with genevote {__version__} to {len(scored.codes):,} "
        f"samples of {n_independent:,} patients, one sample at a time and without refitting.",
        "Samples that were recognised as training samples, or as those of training patients, and "
        "samples on which the model made no call, were left out.",
    ]
    if model.adaptation:
        sentences.append(
            "Its genes had been aligned to this laboratory beforehand, on "
            f"{model.adaptation.describe_samples()}; samples whose labels were used were left out."
        )
    meaning = [describe_cut_off(model), describe_probabilities(model)]
    return " ".join([*sentences, *meaning, INTERVALS, CALIBRATION])


def _preparation(comparison: Comparison) -> Iterator[str]:
    cohort = comparison.cohort
    if cohort.uses_references:
        chosen = f"up to {MOST_REFERENCES} steady genes that were chosen in each fold"
        yield (
            "Counts were scaled to counts per million by the geometric mean of reference genes "
            f"({', '.join(cohort.references or ()) or chosen}), and taken as log2(1 + value). A "
            f"gene needed {assay.LEAST_PER_MILLION:g} count per million and {assay.FEWEST_READS} "
            "reads (or the median count, if lower) in half the samples of some class."
        )
    elif cohort.transform == "log_cpm":
        yield "Counts were taken as log2(1 + counts per million)."
    elif cohort.transform == "log2":
        yield "Values were taken as log2(1 + value)."
    if cohort.candidates is not None:
        yield f"Panels were chosen among {len(cohort.candidates):,} candidate genes."
    if cohort.included:
        yield f"Every selected panel had to include {', '.join(cohort.included)}."
    if comparison.plan.max_genes:
        yield f"Selected panels were limited to {comparison.plan.max_genes:,} genes."
    yield from _covariates(cohort)


def _covariates(cohort: Cohort) -> Iterator[str]:
    if cohort.covariate_levels:
        kinds = (
            f"{name} ({'categorical' if levels else 'linear'})"
            for name, levels in cohort.covariate_levels.items()
        )
        yield (
            f"The covariates were {first_few(kinds, 50)}, with training means for missing values, "
            "and the genes' added value is the paired difference in AUC."
        )


def _operating_point(comparison: Comparison) -> Iterator[str]:
    targets, positive = comparison.plan.targets, comparison.cohort.positive_class
    calibrated = [
        f"“{name}”" for name, arm in comparison.arms.items() if arm.model.class_shares is not None
    ]
    if calibrated:
        shares = "equally common classes"
        if targets.prevalence:
            shares = f"a prevalence of {percent(targets.prevalence)} for {positive}"
        yield (
            f"The probabilities of {', '.join(calibrated)} were calibrated by logistic regression "
            f"on inner out-of-fold predictions, and assume {shares}."
        )
    for key in ("sensitivity", "specificity"):
        if target := getattr(targets, key):
            yield (
                f"The threshold for {positive} was set for a {key} of {percent(target)}, as an "
                "order statistic of the inner out-of-fold predictions."
            )
    if targets.prevalence:
        yield "Predictive values follow from that prevalence, the sensitivity and the specificity."


def _outer_loop(comparison: Comparison) -> str:
    cohort, predictions = comparison.cohort, comparison.challenger.predictions
    folds, repeats = predictions["fold"].nunique(), predictions["repeat"].nunique()
    times = f", repeated {repeats} times" if repeats > 1 else ""
    loop = f"nested, stratified {folds}-fold cross-validation{times}"
    if cohort.folds is not None:
        loop = f"leaving out each of the {folds} values of '{cohort.folds.name}' in turn, "
        loop += "in the inner loop too where two or more remained, and averaging their scores"
    if cohort.groups is None:
        return loop
    return (
        f"{loop}, which kept each of {cohort.groups.nunique()} groups ({cohort.groups.name}) whole"
    )


def _searches(comparison: Comparison) -> list[str]:
    tuned = [result for result in comparison.arms.values() if result.arm.tuned]
    if not tuned:
        return []
    return [
        f"Tuning minimised the Brier score on up to {comparison.plan.cv.inner_folds} inner folds: "
        f"{'; '.join(_search(result, comparison) for result in tuned)}."
    ]


def _search(result: ArmResult, comparison: Comparison) -> str:
    plan, arm, trials = comparison.plan, result.arm, result.trials["trial"].max() + 1
    how = f"tried all its {trials} candidate settings"
    if not small_grid(search_space(arm, comparison.cohort.X.shape[1]), plan.search.trials):
        pruning = " with median pruning" if plan.search.prune else ""
        how = f"ran {trials} trials of Optuna's {plan.search.sampler}{pruning}"
    cost = f", adding {arm.doubling_cost} for each doubling of the panel"
    return f"“{arm.name}” {how}{cost if arm.doubling_cost else ''}"
