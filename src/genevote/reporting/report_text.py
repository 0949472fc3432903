"""The report's sentences."""

from collections.abc import Iterator, Mapping

import numpy as np

from genevote.errors import first_few
from genevote.evaluation.results import Comparison
from genevote.evaluation.scoring import Scored
from genevote.models.assumptions import describe_probabilities, targets_of
from genevote.models.model import Model
from genevote.models.scaling import Scaling
from genevote.models.tree import LEAF
from genevote.reporting import console
from genevote.reporting.numbers import percent_interval

MOST_NAMED = 12  # in a sentence


def expectation(comparison: Comparison) -> list[str]:
    result, cohort = comparison.challenger, comparison.cohort
    metrics = result.metrics
    proviso = ", but only if they are confounded in the same way" if cohort.caveats else ""
    headline = (
        f"On new samples like these, expect {result.arm.name} to call {metrics['accuracy']:.0%} "
        f"right (95% interval {metrics['accuracy_ci_low']:.0%} to "
        f"{metrics['accuracy_ci_high']:.0%}){proviso}."
    )
    sentences = balance(metrics, result.scored)
    # With a target, its own sentence gives the sensitivity and the specificity.
    return [headline, *(sentences[:-1] if targets_of(result.model) else sentences)]


def balance(metrics: Mapping[str, float], scored: Scored) -> list[str]:
    chance = 1 / len(scored.classes)
    sentences = [
        f"Its balanced accuracy is {percent_interval(metrics, 'balanced_accuracy')} %, against "
        f"{chance:.0%} for guessing."
    ]
    if metrics["balanced_accuracy_ci_low"] <= chance:
        sentences.append("These data do not show that it is better than guessing.")
    if scored.positive:
        sentences.append(
            f"For {scored.positive}, sensitivity is {percent_interval(metrics, 'sensitivity')} % "
            f"and specificity {percent_interval(metrics, 'specificity')} %."
        )
    return sentences


def panel_sentence(model: Model) -> str:
    split_genes = console.split_genes(model)
    names = gene_titles(model, model.panel)
    if not names:
        return f"The final model uses no gene, but {', '.join(model.covariates)}."
    if split_genes is not None:
        return (
            f"The final model is a tree that splits on {_genes(len(split_genes))}: "
            f"{first_few(gene_titles(model, split_genes), MOST_NAMED) or 'none'}. It asks for all "
            f"{len(names):,} that passed its filter, by which it checks a sample's scale."
        )
    beside = f", and {len(model.references)} reference genes" if model.references else ""
    beside += f", and {', '.join(model.covariates)}" if model.covariates else ""
    return f"The final model uses {_genes(len(names))}{beside}: {first_few(names, MOST_NAMED)}."


def gene_titles(model: Model, genes: list[str]) -> list[str]:
    """Each gene's symbol with its id, or the id alone."""
    pairs = zip(genes, model.symbols_of(genes), strict=True)
    return [f"{symbol} ({gene})" if symbol not in ("", gene) else gene for gene, symbol in pairs]


def curve_notes(model: Model, scored: Scored) -> list[str]:
    notes = [f"The positive class is {scored.positive}."] if scored.positive else []
    notes.append(describe_probabilities(model))
    if model.class_shares is not None:
        notes.append("For calibration, they are first moved to these samples' own class shares.")
    if scored.positive:
        notes.append(
            "Net benefit is the share of true positives, less that of false ones weighed by the "
            "odds at which one would act."
        )
    return notes


def _genes(count: int) -> str:
    return f"{count:,} gene{'' if count == 1 else 's'}"


def tree_rules(model: Model) -> str | None:
    """The model's tree, or its vote's, with cut points in the units of the data."""
    tree = model.scorer.rules()
    if tree is None:
        return None
    scaling, panel = model.step(Scaling), gene_titles(model, model.panel)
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
