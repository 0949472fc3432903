"""Times whole genevote processes, each in a new folder, so that nothing is remembered."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_gb: float  # of the process and its workers together
    table: pd.DataFrame | None


def timed(*words, folder=None, one_core=False):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("MLFLOW_")}
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as log:
        if folder is None:  # an empty store, which a user creates only once
            timed("models", folder=scratch)
        folder, start, peak = Path(folder or scratch), time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-m", "genevote", *map(str, words)],
            cwd=folder,
            env=environment | (ONE_THREAD if one_core else {}),
            stdout=subprocess.DEVNULL,
            stderr=log,
        )
        if one_core and hasattr(process, "cpu_affinity"):
            process.cpu_affinity(process.cpu_affinity()[:1])
        while process.poll() is None:
            peak = max(peak, _memory(process))
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise SystemExit(log.read()[-2000:])
        tables = sorted(folder.glob("mlruns/*/*/artifacts/comparison.csv"), key=os.path.getmtime)
        return Timed(seconds, peak / 1e9, pd.read_csv(tables[-1]) if tables else None)


def _memory(process):
    try:
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
    except psutil.Error:  # a worker ended between the two calls
        return 0
