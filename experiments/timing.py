"""Times whole genevote processes, each in a new folder, so that nothing is remembered."""

import os
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

from genevote import load_cohort

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_gb: float  # of the process and its workers together
    table: pd.DataFrame | None


def timed(*words, folder=None, one_core=False, source=None):
    """A genevote command. `source` is the src/ of another version."""
    with tempfile.TemporaryDirectory() as scratch:
        if folder is None:  # an empty store, which a user creates only once
            timed("models", folder=scratch, source=source)
        command = [sys.executable, "-m", "genevote", *words]
        return timed_process(command, folder or scratch, one_core=one_core, source=source)


def timed_process(command, folder, one_core=False, source=None):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("MLFLOW_")}
    environment |= ONE_THREAD if one_core else {}
    environment |= {"PYTHONPATH": str(source)} if source else {}
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)), cwd=folder, env=environment, stdout=log, stderr=log
        )
        if one_core and hasattr(process, "cpu_affinity"):
            process.cpu_affinity(process.cpu_affinity()[:1])
        while process.poll() is None:
            peak = max(peak, _memory(process))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise SystemExit(log.read()[-2000:])
    tables = sorted(Path(folder).glob("mlruns/*/*/artifacts/comparison.csv"), key=os.path.getmtime)
    return Timed(seconds, peak / 1e9, pd.read_csv(tables[-1]) if tables else None)


def write_csv(dataset, folder):
    """A catalogue name or TASK/COHORT, as a plain file with the columns sample, label and genes."""
    if "/" in dataset:
        study = Path(os.environ["GENEVOTE_TEST_STUDIES"], f"{dataset}.csv.gz")
        table = pd.read_csv(study, index_col=0)
    else:
        cohort = load_cohort(dataset)
        table = pd.concat([cohort.y.rename("label"), cohort.X], axis=1)
    table.to_csv(Path(folder, "cohort.csv"), index_label="sample")
    return Path(folder, "cohort.csv")


def _memory(process):
    try:
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
    except psutil.Error:  # a worker ended between the two calls
        return 0
