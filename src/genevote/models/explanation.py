"""A linear model as one table of weights, and what moved each of its calls."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genevote.arrays import Floats
from genevote.errors import InputError
from genevote.models.calibration import AddCovariates, Calibrate
from genevote.models.model import Model
from genevote.models.steps import Threshold, features

MOST_NAMED = 5
COLUMN = "top_genes"


@dataclass(frozen=True, eq=False)
class LinearForm:
    """All steps from the scorer's inputs on: softmax(intercepts + coefficients · inputs)."""

    model: Model
    coefficients: Floats  # the model's classes × inputs
    intercepts: Floats
    term_weights: Floats  # the same for the covariates' standardised terms

    def table(self, gene_constants: pd.DataFrame) -> pd.DataFrame:
        """coefficients.csv: a row for each gene and each term of a covariate, and the intercept."""
        model = self.model
        names = [f"coefficient_{name}" for name in model.classes]
        genes = pd.DataFrame({"gene": model.panel, "symbol": model.symbols_of(model.panel)})
        genes = genes.join(gene_constants).join(pd.DataFrame(self.coefficients.T, columns=names))
        parts = [genes] if len(genes) else []
        if model.covariates:
            scaling = model.step(AddCovariates).scaling
            terms = pd.DataFrame((self.term_weights / scaling.spread).T, columns=names)
            constants = {"fill": scaling.fill, "centre": scaling.offset}
            terms = pd.DataFrame({"gene": model.covariate_columns.terms, **constants}).join(terms)
            parts.append(terms)
        last = {"gene": "(intercept)", **dict(zip(names, self.intercepts, strict=True))}
        if isinstance(decide := model.steps[-1], Threshold):
            last[f"threshold_{model.classes[decide.positive]}"] = decide.lowest
        return pd.concat([*parts, pd.DataFrame([last])], ignore_index=True)


def linear_form(model: Model) -> LinearForm:
    linear, order = model.scorer.as_linear(), model.scorer_columns
    if linear is None:
        raise InputError(
            "This model is not linear, so its genes have no weights. Use a version of auto, "
            "portable, svm_all_genes or elastic_net."
        )
    no_terms = np.empty((len(order), 0))
    weights = linear.slope * linear.coefficients[order], linear.slope * linear.intercepts[order]
    form = LinearForm(model, *weights, no_terms)
    for step in (step for step in model.steps if isinstance(step, Calibrate)):
        terms = step.weights if isinstance(step, AddCovariates) else step.slope * form.term_weights
        form = replace(
            form,
            coefficients=step.slope * form.coefficients,
            intercepts=step.slope * form.intercepts + step.offsets,
            term_weights=terms,
        )
    return form


def top_genes(model: Model, raw: Floats, covariates: Floats, calls: pd.DataFrame) -> list[str]:
    """For each sample, what most moved the log-odds of its call against the next class.

    Each part is measured from the training mean, so it is above 0 where it speaks for the call.
    """
    form, places = linear_form(model), model.panel_places
    shifts = (features(model.steps, raw) - model.checks.centre)[:, places]
    weights = form.coefficients[:, places]
    pairs = zip(model.panel, model.symbols_of(model.panel), strict=True)
    names = [symbol or gene for gene, symbol in pairs]
    if model.covariates:
        shifts = np.hstack([shifts, model.step(AddCovariates).terms(covariates)])
        weights = np.hstack([weights, form.term_weights])
    probabilities = calls[[f"p_{name}" for name in model.classes]].to_numpy()
    texts = []
    for shift, chances, called in zip(shifts, probabilities, calls["predicted"], strict=True):
        if called is None:
            texts.append("")
            continue
        code = model.classes.index(called)
        rival = np.where(np.arange(len(chances)) == code, -1, chances).argmax()
        texts.append(_in_words(model, names, shift, (weights[code] - weights[rival]) * shift))
    return texts


def _in_words(model: Model, names: list[str], shifts: Floats, parts: Floats) -> str:
    """A covariate's terms count as one."""
    sizes = [len(levels) or 1 for levels in model.covariate_columns.levels]
    starts = len(names) + np.cumsum([0, *sizes], dtype=int)[:-1]
    parts = np.add.reduceat(parts, np.r_[np.arange(len(names)), starts])
    words = []
    for place in np.argsort(-np.abs(parts), kind="stable")[:MOST_NAMED]:
        if place < len(names):
            name = f"{names[place]} {'high' if shifts[place] > 0 else 'low'}"
        else:
            name = model.covariates[place - len(names)]
        if round(parts[place], 2):
            words.append(f"{name} ({parts[place]:+.2f})")
    return "; ".join(words)
