import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, t
from sklearn import metrics as plain
from support import quick_keys, simulated

from genevote import Cohort, compare
from genevote.evaluation import metrics


@given(st.integers(0, 9999), st.integers(2, 5))
def test_metrics_equal_scikit_learn(seed, n_classes):
    rng = np.random.default_rng(seed)
    y, votes = np.arange(30) % n_classes, rng.integers(1, 5, (30, n_classes))
    p = votes / votes.sum(axis=1, keepdims=True)
    calls, binary = p.argmax(axis=1), n_classes == 2
    average = {"pos_label": 0} if binary else {"average": "macro"}
    precision, recall, f1, _ = plain.precision_recall_fscore_support(
        y, calls, zero_division=0, **{"average": "binary", **average}
    )
    expected = {
        "accuracy": plain.accuracy_score(y, calls),
        "balanced_accuracy": plain.balanced_accuracy_score(y, calls),
        "roc_auc": plain.roc_auc_score(y, p[:, 1] if binary else p, multi_class="ovr"),
        "mcc": plain.matthews_corrcoef(y, calls),
        "brier": plain.brier_score_loss(y, p),
        "precision": precision,
        "recall": recall,
        "f1": f1,
    }
    if binary:
        expected |= {"sensitivity": recall, "specificity": plain.recall_score(y, calls)}
        expected["precision"] = plain.precision_score(y, calls, pos_label=0, zero_division=np.nan)
    scores = metrics.score(y, calls, p, 0 if binary else None)
    assert scores == pytest.approx(expected, nan_ok=True)


def test_stability():
    assert metrics.stability([np.array([0, 1])] * 3, 10) == 1
    assert metrics.stability([np.array([0, 1]), np.array([0, 2])], 10) == pytest.approx(0.375)
    rng = np.random.default_rng(0)
    assert (
        abs(metrics.stability([rng.choice(500, 50, replace=False) for _ in range(15)], 500)) < 0.02
    )


def test_a_change_of_size_alone_is_no_instability():
    assert metrics.stability([np.arange(size) for size in (6, 8, 1024, 32)], 2000) == 1
    rng = np.random.default_rng(0)
    drawn = [rng.choice(2000, size, replace=False) for size in (40, 160, 1024) * 5]
    assert abs(metrics.stability(drawn, 2000)) < 0.03


def test_a_perfect_score_leaves_the_doubt_of_its_samples():
    result = compare(simulated(62, shift=9), arms=["svm_all_genes"], n_jobs=1)
    estimate = result.arms["svm_all_genes"].scored.estimates["accuracy"]
    assert (estimate.value, estimate.high) == (1, 1)
    assert estimate.low == pytest.approx(binomtest(62, 62).proportion_ci(method="wilson").low)


def test_the_paired_difference_uses_the_corrected_variance():
    keys = quick_keys(arms=["pcc_paper", "pcc_tuned"], cv={"folds": 4, "repeats": 2})
    result = compare(simulated(shift=0.8), **keys)
    paper, tuned = (
        arm.predictions.eval("right = label == predicted")
        .groupby(["repeat", "fold"])["right"]
        .mean()
        for arm in result.arms.values()
    )
    gain = tuned - paper
    half = t.ppf(0.975, 7) * np.sqrt((1 / 8 + 1 / 3) * gain.var())
    row = result.table.set_index("arm").loc["pcc_tuned"]
    assert row["accuracy_gain"] == pytest.approx(gain.mean())
    assert row["accuracy_gain_ci_low"] == pytest.approx(gain.mean() - half)


@pytest.mark.slow
def test_intervals_cover_the_true_accuracy():
    covered = []
    for seed in range(20):
        world = simulated(2050, 100, shift=0.9, seed=seed)
        keys = {
            "arms": ["auto", "pcc_tuned", "svm_all_genes"],
            "search": {"trials": 2},
            "n_jobs": 1,
        }
        result = compare(
            Cohort(world.X[:50], world.y[:50]),
            cv={"inner_folds": 2, "repeats": 1},
            pcc={"max_depth": {"value": 3}},
            **keys,
        )
        for arm in result.arms.values():
            calls = arm.model.predict(world.X[50:])["predicted"]
            estimate = arm.scored.estimates["accuracy"]
            covered.append(estimate.low <= np.mean(calls == world.y[50:]) <= estimate.high)
    assert np.mean(covered) >= 0.9
