import runpy
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from support import ROOT, quick_keys, simulated

from genevote import compare
from genevote.evaluation.sweep_scores import NoVerdict, point_scores, sweep_scores
from genevote.evaluation.verdict import Verdict, holm, signed_rank_test
from genevote.reporting.verdict_text import describe_verdict

simulation = runpy.run_path(str(ROOT / "experiments/simulate_verdicts.py"))
verdict_of, independent = simulation["verdict_of"], simulation["independent"]


def test_a_pair_against_plain_scipy():
    scores = independent(np.random.default_rng(0), 12, 2) + np.array([0, 0.04])
    scores[0] = 0.9
    verdict, gaps = verdict_of(scores), scores[:, 1] - scores[:, 0]
    (pair,) = verdict.pairs.itertuples()
    assert (pair.arm, pair.against) == ("arm1", "arm0")
    assert (pair.wins, pair.ties, pair.losses) == ((gaps > 0).sum(), 1, (gaps < 0).sum())
    assert pair.p_holm == pytest.approx(stats.wilcoxon(gaps[1:]).pvalue)
    interval = [pair.mean_difference_ci_low, pair.mean_difference_ci_high]
    assert interval == pytest.approx(stats.ttest_1samp(gaps, 0).confidence_interval())
    ranks = stats.rankdata(-scores, axis=1).mean(axis=0)
    assert list(verdict.arms["mean_rank"]) == pytest.approx(ranks[::-1])


def test_a_few_equal_wins_among_ties_are_no_evidence():
    assert signed_rank_test(np.array([0.05] * 4 + [0] * 14)) == (2 / 2**4, True)


def test_weighted_holm_by_hand():
    adjusted = holm(np.array([0.02, 0.011, 0.5]), np.array([2.0, 1, 1]))
    assert adjusted == pytest.approx([0.04, 0.04, 0.5])


@pytest.mark.parametrize(("n_datasets", "word"), [(5, "too few data sets"), (6, "better")])
def test_the_fewest_data_sets_that_can_show_a_difference(n_datasets, word):
    verdict = verdict_of(independent(np.random.default_rng(0), n_datasets, 2) + np.array([0.2, 0]))
    assert list(verdict.pairs["verdict"]) == [word]
    assert ("it takes 6 or more" in describe_verdict(verdict)) == (n_datasets == 5)


def test_twins_are_not_drowned_by_the_other_pairs():
    scores = np.full((10, 9), 0.7)
    scores[:, 8] += np.linspace(0.01, 0.1, 10)
    verdict = verdict_of(scores)
    assert 2 / 2**10 * len(verdict.pairs) > 0.05
    assert verdict.differences[["arm", "against"]].to_numpy().tolist() == [["arm8", "arm0"]]


@pytest.mark.parametrize("seed", range(4))
def test_two_arms_share_a_bar_unless_they_differ(seed):
    rng = np.random.default_rng(seed)
    verdict = verdict_of(independent(rng, 16, 7) + rng.uniform(0, 0.1, 7))
    joined = {frozenset(pair) for group in verdict.groups() for pair in combinations(group, 2)}
    alike = verdict.pairs.query("p_holm > 0.05")[["arm", "against"]].to_numpy()
    assert 0 < len(alike) < len(verdict.pairs)
    assert joined == set(map(frozenset, alike))


@pytest.mark.parametrize("world", ["independent", "tied", "correlated"])
def test_equally_good_arms_are_seldom_said_to_differ(world):
    sweeps = 60
    share = simulation["false_claims"](simulation[world], 18, 5, sweeps)
    assert share <= stats.binom.isf(0.01, sweeps, 0.05) / sweeps


def test_a_real_gain_is_found():
    assert simulation["found"](18, 5, 10) >= 0.8


@pytest.fixture(scope="module")
def results():
    keys = quick_keys(arms=["pcc_paper", "pcc_tuned"], pcc={"max_depth": 2})
    return [compare(simulated(seed=seed, shift=0.7), **keys) for seed in range(2)]


def test_seeds_are_averaged_and_a_copy_counts_once(results):
    first, second = results
    reseeded = replace(first, arms=second.arms, plan=first.plan.model_copy(update={"seed": 1}))
    cohort = replace(first.cohort, X=first.cohort.X.iloc[::-1, ::-1])
    points = [
        point_scores(first, {"dataset": "a/x.csv", "seed": "0"}),
        point_scores(reseeded, {"dataset": "a/x.csv", "seed": "1"}),
        point_scores(second, {"dataset": "b/x.csv", "seed": "0"}),
        point_scores(replace(first, cohort=cohort), {"dataset": "copy.csv", "seed": "0"}),
    ]
    verdict = Verdict.of(sweep_scores(points))
    a, b = (result.arms["pcc_paper"].metrics["balanced_accuracy"] for result in results)
    assert a != b
    scores = verdict.scores.query("arm == 'pcc_paper'")["balanced_accuracy"]
    assert list(scores) == pytest.approx([(a + b) / 2, b])
    assert "copy.csv holds the same values and labels as a/x.csv" in describe_verdict(verdict)
    with pytest.raises(NoVerdict, match="count as one"):
        sweep_scores([points[0], points[3]])


def test_another_swept_key_makes_variants_with_their_own_twins(results):
    points = [
        point_scores(result, {"dataset": str(number), "search.trials": trials})
        for number, result in enumerate(results)
        for trials in ("4", "8")
    ]
    twins = Verdict.of(sweep_scores(points)).pairs.query("is_twin")
    assert twins[["arm", "against"]].to_numpy().tolist() == [
        [f"pcc_tuned [search.trials={n}]", f"pcc_paper [search.trials={n}]"] for n in (4, 8)
    ]
    with pytest.raises(NoVerdict, match="not all run with the same"):
        sweep_scores(points[1:])


def test_a_key_that_changes_the_question_gives_no_verdict(results):
    points = [
        point_scores(result, {"dataset": "x.csv", "label": label})
        for result, label in zip(results, ["er", "grade"], strict=True)
    ]
    with pytest.raises(NoVerdict, match=r"labels of x\.csv"):
        sweep_scores(points)
