import pytest
from support import QUICK, ROOT, refusal, simulated, succeeds

from genevote import Cohort, InputError, compare
from genevote.config.compose import compose_runs
from genevote.evaluation.preflight import check_plan

pytestmark = pytest.mark.usefixtures("blank_reports")


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("dataset=colom", "Did you mean 'colon'?"),
        ("cv.fold=3", "Unknown key 'cv.fold'. Did you mean 'cv.folds'?"),
        ("sed=1", "Did you mean 'seed'?"),
        ("cv=3", "cv is a group of keys"),
        ("arms=[efsm]", "Unknown arm 'efsm'"),
        ("arms=[]", "arms= is empty"),
        ("challenger=nobody", "is not in arms="),
        ("cv.folds=1", "cv.folds=1 is not allowed: it must be greater than or equal to 2"),
        ("seed=abc", "seed=abc is not allowed"),
        ("seed=[", "Cannot read seed=["),
        ("n_jobs=0", "n_jobs=0 is not allowed"),
        ("search.trials=0", "search.trials=0 is not allowed"),
        ("search.sampler=best", "Unknown search.sampler"),
        ("search.sampler_options.speed=1", "do not suit TPESampler"),
        ("efsm.depth.high=3", "Did you mean 'max_depth'?"),
        ("efsm.max_depth.low=20", "low (20) is above high (10)"),
        ("efsm.min_votes.high=9", "efsm.min_votes.high=9 does not suit"),
        ("pcc.threshold.value=1.5", "threshold must be between 0 and 1"),
        ("name=a/b", "name=a/b is not allowed"),
        ("experiment=none_such", "Unknown experiment"),
        ("compute=cloud", "Unknown compute"),
        ("colon", "Expected key=value"),
    ],
)
def test_a_mistake_gets_one_message_before_any_run(workspace, word, message):
    assert message in refusal("run", word)
    assert not workspace.runs()


def test_a_class_of_two_is_refused():
    cohort = simulated()
    y = cohort.y.copy()
    y.iloc[:2] = "rare"
    with pytest.raises(InputError, match="at least 3 independent samples, but 'rare' has 2"):
        compare(Cohort(cohort.X, y))


@pytest.mark.parametrize(
    "path", sorted((ROOT / "experiments").glob("*.yaml")), ids=lambda p: p.stem
)
def test_every_shipped_experiment_composes(path):
    configs = compose_runs({"experiment": path.stem, "seed": "0"})
    assert {config.experiment for config in configs} == {path.stem}
    plans = [config.plan() for config in configs]
    assert all(plan.arms for plan in plans)
    check_plan(plans[-1])


def test_keys_beat_an_experiment_which_beats_the_defaults(tmp_path):
    path = tmp_path / "my étude.yaml"
    path.write_text("dataset: leukemia\ncv: {folds: 4, repeats: 2}\nsweep: {seed: [1, 2]}")
    configs = compose_runs({"experiment": str(path), "cv.repeats": "7"})
    assert [(c.seed, c.cv.folds, c.cv.repeats) for c in configs] == [(1, 4, 7), (2, 4, 7)]
    assert configs[0].load_arm("efsm_paper").fixed_values["rfe_genes"] == 5490


def test_a_logged_config_repeats_its_run(workspace):
    succeeds("run", "arms=pcc_tuned", "seed=3", "pcc.threshold.high=0.6", *QUICK)
    config = workspace.artifact(workspace.runs("tags.dataset = 'colon'")[0], "config.yaml")
    succeeds("run", f"experiment={config}")
    first, second = workspace.runs("tags.arm = 'pcc_tuned'")
    assert first.data.params == second.data.params
    assert first.data.metrics == second.data.metrics


def test_help_lists_keys_with_their_defaults():
    assert "run" in succeeds("--help")
    assert all(key in succeeds("run", "--help") for key in ("cv.folds=5", "search.trials=50"))


def test_compute_local_beats_a_saved_address(tmp_path):
    (tmp_path / "c.yaml").write_text("compute: {dask: true, address: 'tcp://127.0.0.1:1'}")
    (config,) = compose_runs({"experiment": str(tmp_path / "c.yaml"), "compute": "local"})
    assert not config.compute.dask
