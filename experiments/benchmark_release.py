"""The default run beside that of another version, on every core.

A DATASET may also be `tall`: 1,000 × 20,000 simulated values. Both runs get any KEY=VALUE.

git worktree add ../release 1dacf02
GENEVOTE_TEST_STUDIES=FOLDER python experiments/benchmark_release.py ../release/src \\
    [DATASET ...] [KEY=VALUE ...]
"""

import sys
import tempfile
from pathlib import Path

from benchmark_sizes import SHAPES, write_files
from timing import timed, write_csv

if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    keys = [word for word in sys.argv[2:] if "=" in word]
    datasets = [word for word in sys.argv[2:] if "=" not in word]
    for dataset in datasets or ["breast_grade/scanb", "tall"]:
        with tempfile.TemporaryDirectory() as folder:
            write = write_files if dataset in SHAPES else write_csv
            file = write(dataset, Path(folder))
            words = ["run", f"dataset={file}", "label=label", *keys]
            theirs, ours = timed(*words, source=release), timed(*words)
        print(
            f"{dataset}: release {theirs.seconds:.0f} s, {theirs.peak_gb:.1f} GB; ours "
            f"{ours.seconds:.0f} s, {ours.peak_gb:.1f} GB; {theirs.seconds / ours.seconds:.1f}×",
            flush=True,
        )
