import multiprocessing
from types import SimpleNamespace

import pytest
from support import quick_keys, simulated, wait_for

from genevote import InputError, compare
from genevote.config.compose import compose_run
from genevote.evaluation.memory import affordable_workers
from genevote.evaluation.nested_cv import NestedCV


@pytest.fixture
def small_machine(monkeypatch):
    memory = SimpleNamespace(total=0.8e9, available=0.8e9)
    monkeypatch.setattr("psutil.virtual_memory", lambda: memory)
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)


@pytest.mark.parametrize(("arm", "workers"), [("auto", 3), ("efsm_paper", 1)])
def test_many_samples_leave_fewer_workers_to_the_voting_arms(small_machine, arm, workers):
    nested_cv = NestedCV.of(simulated(1200), compose_run({"arms": [arm]}).plan())
    assert affordable_workers([nested_cv]) == workers


def test_arms_that_cannot_fit_are_named_before_any_fit(small_machine):
    message = r"efsm_paper, efsm_tuned would need about 1 GB.*arms=\[auto,pcc_paper,pcc_tuned,svm"
    with pytest.raises(InputError, match=message):
        compare(simulated(2200))


def test_workers_on_a_large_matrix_give_the_same_calls_and_then_end(monkeypatch):
    cohort, keys = simulated(), quick_keys(arms=["auto", "pcc_paper"])
    expected = compare(cohort, **keys)
    monkeypatch.setattr("genevote.arms.folds.MOST_BYTES_COPIED", 0)
    found = compare(cohort, **(keys | {"n_jobs": 2}))
    for name, arm in expected.arms.items():
        assert found.arms[name].predictions.equals(arm.predictions)
    wait_for(lambda: not multiprocessing.active_children(), seconds=30)
