import os
import signal
from concurrent.futures import ThreadPoolExecutor

from distributed import Client, LocalCluster
from support import QUICK, free_port, quick_keys, refusal, succeeds, wait_for

from genevote import compare
from genevote.commands import compute

KEYS = quick_keys(arms=["auto", "efsm_tuned"], cv={"folds": 5, "repeats": 2}, permutations=1)


def test_a_cluster_that_loses_a_worker_gives_the_local_predictions():
    local = compare("colon", **KEYS)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(host="127.0.0.1", **options) as cluster,
        Client(cluster, set_as_default=False) as client,
        ThreadPoolExecutor() as thread,
    ):
        victim = min(client.run(os.getpid).values())
        keys = {"compute": "dask", "compute.address": cluster.scheduler_address}
        running = thread.submit(compare, "colon", **KEYS, **keys)
        wait_for(lambda: cluster.scheduler.n_tasks >= 6 or running.done())
        assert not running.done()
        os.kill(victim, signal.SIGKILL)
        remote = running.result(timeout=120)
    for arm in KEYS["arms"]:
        assert remote.arms[arm].predictions.equals(local.arms[arm].predictions)
    assert remote.permutation_test == local.permutation_test


def test_a_sweep_on_a_cluster_of_its_own(workspace):
    succeeds("run", "compute=dask", "seed=0,1", "arms=auto", *QUICK)
    assert len(workspace.client.search_model_versions()) == 2


def test_a_scheduler_that_is_away_gets_one_message(workspace, monkeypatch):
    monkeypatch.setattr(compute, "SECONDS_TO_CONNECT", 1)
    address = f"compute.address=tcp://127.0.0.1:{free_port()}"
    assert "No Dask scheduler" in refusal("run", "compute=dask", address)
    assert "needs compute=dask" in refusal("run", address)
    assert not workspace.runs()
