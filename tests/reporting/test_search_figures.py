from types import SimpleNamespace

import numpy as np
import optuna
import pandas as pd
import pytest
from optuna.distributions import CategoricalDistribution, FloatDistribution

from genevote.evaluation.search import FAILED
from genevote.reporting.page import png
from genevote.reporting.search_figures import parameter_importance, search_figures

SPACE = {
    "logisticregression__fit_intercept": CategoricalDistribution([False, True]),
    "logisticregression__C": FloatDistribution(1e-3, 1e3, log=True),
    "logisticregression__class_weight": CategoricalDistribution([None, "balanced"]),
    "pca__n_components": CategoricalDistribution([None, 5, 0.9]),
    "$x_{$": CategoricalDistribution([True, None, "$y_{$"]),
}


def searched(space, objective):
    """The trials of three searches, whose scores lie on different levels."""
    rows = []
    for fold in range(3):
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=fold))
        for _ in range(20):
            trial = study.ask(space)
            study.tell(trial, fold + objective(*trial.params.values()))
        best = study.best_trial.number
        rows += [
            (0, fold, trial.number, trial.value, trial.number == best, *trial.params.values())
            for trial in study.trials
        ]
    return pd.DataFrame(rows, columns=["repeat", "fold", "trial", "objective", "chosen", *space])


def importance(trials):
    return parameter_importance([search for _, search in trials.groupby("fold")], SPACE)


def texts(trials, space):
    shown = set()
    for figure in search_figures(SimpleNamespace(trials=trials), space).values():
        png(figure)
        shown |= {text.get_text() for text in figure.findobj(lambda x: hasattr(x, "get_text"))}
    return shown


def test_a_decisive_choice_has_most_importance_though_the_sampler_keeps_to_it():
    trials = searched(SPACE, lambda intercept, c, *_: 0.01 * abs(np.log10(c)) - 0.1 * intercept)
    shares = importance(trials)
    assert list(shares.index[:2]) == list(SPACE)[:2]
    assert shares.iloc[0] > 0.8
    assert shares.sum() == pytest.approx(1)
    assert {"None", "True", "balanced", "0.001", "1000 (log)"} <= texts(trials, SPACE)


def test_nothing_is_important_if_all_trials_score_the_same():
    assert not importance(searched(SPACE, lambda *_: 0.2)).any()


def test_a_lone_parameter_is_shown_with_its_scores():
    space = {"pca__n_components": SPACE["pca__n_components"]}
    shown = texts(searched(space, lambda components: components or 0), space)
    assert {"None", "5", "0.9", "inner score"} <= shown
    assert "Importance" not in shown


def test_a_trial_that_could_not_be_fitted_is_left_out():
    space = dict(list(SPACE.items())[:2])
    trials = searched(space, lambda _, c: 0.01 * abs(np.log10(c)))
    trials.loc[~trials["logisticregression__fit_intercept"], "objective"] = FAILED
    history, shares, _ = search_figures(SimpleNamespace(trials=trials), space).values()
    assert history.axes[0].get_ylim()[1] < FAILED
    assert shares.axes[0].get_yticklabels()[0].get_text() == "logisticregression__\nC"
