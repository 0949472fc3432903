import pytest
from support import quick_keys, simulated

from genevote import compare
from genevote.arms.efsm import VotingRecipe
from genevote.arms.recipe import Recipe

FAMILIES = {
    "efsm_tuned_selectors": (
        "pca_",
        "rfe_genes",
        "redundancy_",
        "ridge_",
        "variance_",
        "min_votes",
    ),
    "efsm_tuned_weights": ("weight_",),
    "efsm_tuned_depth": ("max_depth",),
    "pcc_tuned_threshold": ("threshold",),
    "pcc_tuned_tree": ("max_depth", "min_samples_leaf", "criterion", "class_weight"),
}
ARMS = ["efsm_paper", "pcc_paper", *FAMILIES]


@pytest.fixture(scope="module")
def result():
    return compare(simulated(shift=1), **quick_keys(arms=ARMS, search={"trials": 10}))


@pytest.mark.parametrize("name", FAMILIES)
def test_an_arm_searches_its_family_and_keeps_the_papers_other_values(result, name):
    arm = result.arms[name]
    paper = result.arms[arm.arm.twin].params
    final = arm.trials[arm.trials["fold"] == "final"][list(paper)]
    varied = {key for key in paper if final[key].nunique(dropna=False) > 1}
    assert varied
    assert all(key.startswith(FAMILIES[name]) for key in varied)
    kept = [key for key in paper if not key.startswith(FAMILIES[name])]
    weights = [key for key in kept if key.startswith("weight_")]  # handed out by the members' rank
    assert sorted(arm.params[key] for key in weights) == sorted(paper[key] for key in weights)
    assert all(arm.params[key] == paper[key] for key in kept if key not in weights)


def test_a_short_range_of_whole_numbers_is_tried_once_each(result):
    trials = result.arms["efsm_tuned_depth"].trials
    assert sorted(trials[trials["fold"] == "final"]["max_depth"]) == list(range(1, 11))


def test_shared_members_give_the_trials_of_members_fitted_anew(result, monkeypatch):
    monkeypatch.setattr(VotingRecipe, "inner_prediction", Recipe.inner_prediction)
    keys = quick_keys(arms=["efsm_tuned_weights"], search={"trials": 10})
    anew = compare(simulated(shift=1), **keys).challenger
    assert anew.trials.equals(result.arms["efsm_tuned_weights"].trials)
