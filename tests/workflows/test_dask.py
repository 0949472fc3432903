import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from support import QUICK, free_port, quick_keys, refusal, succeeds, wait_for

from genevote import compare
from genevote.workflows import cluster as dask_support
from genevote.workflows.checkpoint import code_version

pytestmark = pytest.mark.usefixtures("blank_reports")

KEYS = quick_keys(arms=["auto", "pcc_tuned"], cv={"folds": 5, "repeats": 2}, permutations=1)


@pytest.mark.slow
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


@pytest.fixture
def one_thread():
    """A client of a cluster with one thread, and the keys that use it."""
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(host="127.0.0.1", **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        address = {"compute": "dask", "compute.address": cluster.scheduler_address}
        yield client, quick_keys(arms=["svm_all_genes"], **address)


def test_one_thread_is_used_but_not_with_other_libraries(one_thread, monkeypatch):
    client, keys = one_thread
    compare("colon", **keys)
    assert client.cluster.scheduler.n_tasks >= 4

    def install_another_numpy():
        checkpoint = sys.modules[code_version.__module__]
        checkpoint.version = lambda name: "0.1"
        checkpoint.code_version.cache_clear()

    client.run(install_another_numpy)
    with pytest.raises(ValueError, match=r"The Dask worker tcp.* numpy 0\.1,"):
        compare("colon", **keys)
    # As for a worker that joins after the first check.
    monkeypatch.setattr(dask_support.DaskCluster, "check_workers", lambda _: None)
    with pytest.raises(ValueError, match=r"A Dask worker has .* numpy 0\.1,"):
        compare("colon", **keys)


def test_a_fold_that_dask_gives_up_ends_the_run(one_thread):
    client, keys = one_thread
    client.cluster.scheduler.allowed_failures = 0

    def die_when_fitting():
        from genevote.evaluation import workers

        workers.fit_split = lambda *_: os._exit(1)

    client.run(die_when_fitting)
    with pytest.raises(ValueError, match="lack of memory"):
        compare("colon", **keys)


@pytest.mark.slow
def test_a_sweep_on_a_cluster_of_its_own(workspace):
    succeeds("run", "compute=dask", "seed=0,1", "arms=auto", *QUICK)
    assert len(workspace.client.search_model_versions()) == 2


def test_a_scheduler_that_is_away_gets_one_message(workspace, monkeypatch):
    monkeypatch.setattr(dask_support, "SECONDS_TO_CONNECT", 1)
    address = f"compute.address=tcp://127.0.0.1:{free_port()}"
    assert "No Dask scheduler" in refusal("run", "compute=dask", address)
    assert "needs compute=dask" in refusal("run", address)
    assert not workspace.runs()
