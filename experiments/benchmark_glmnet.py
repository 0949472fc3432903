"""`auto` beside R's cv.glmnet, as whole processes on one core, from the same CSV file.

Both do 15 outer folds and a final fit, each with 5 inner folds. It needs Rscript, with the packages
glmnet and data.table.

    GENEVOTE_TEST_STUDIES=FOLDER python experiments/benchmark_glmnet.py [DATASET ...]
"""

import sys
import tempfile
from pathlib import Path

from timing import timed, timed_process, write_csv

COMPARE = (
    "import sys, genevote; genevote.compare(sys.argv[1], label='label', arms=['auto'], n_jobs=1)"
)

if __name__ == "__main__":
    for dataset in sys.argv[1:] or ["leukemia", "prostate", "breast_grade/scanb"]:
        with tempfile.TemporaryDirectory() as folder:
            file = write_csv(dataset, folder)
            script = Path(__file__).resolve().with_name("glmnet.R")
            peer = timed_process(["Rscript", script, file], folder, one_core=True).seconds
            compare = timed_process([sys.executable, "-c", COMPARE, file], folder, one_core=True)
            words = ["run", f"dataset={file}", "label=label", "arms=auto", "n_jobs=1"]
            run = timed(*words, folder=folder, one_core=True)  # which also makes the store
        print(
            f"{dataset}: glmnet {peer:.1f} s; compare {compare.seconds:.1f} s, "
            f"{peer / compare.seconds:.1f}×; run {run.seconds:.1f} s, {peer / run.seconds:.1f}×",
            flush=True,
        )
