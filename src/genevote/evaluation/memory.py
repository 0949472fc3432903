"""The memory that a worker needs, and how many workers the machine can so afford."""

from collections.abc import Sequence

import joblib
import psutil

from genevote.arms.folds import is_large
from genevote.errors import InputError
from genevote.evaluation.nested_cv import NestedCV
from genevote.evaluation.settings import ArmConfig

# For the default arms on 62 to 2,500 samples and 2,000 to 60,000 genes, the estimate lies up to a
# tenth above the peak of the final fit, which is the largest.
LIBRARY_BYTES, COPIES_FOR_ANY_ARM = 250e6, 6


def affordable_workers(nested_cvs: Sequence[NestedCV]) -> int:
    """Every core, or fewer where memory or work would not last."""
    needed = max(_bytes_needed(n, arm) for n in nested_cvs for arm in n.plan.arms)
    affordable = psutil.virtual_memory().available // needed
    return int(max(1, min(joblib.cpu_count(), affordable, sum(len(s.jobs) for s in nested_cvs))))


def check_worker_memory(nested_cv: NestedCV) -> None:
    """Refuse what not even one worker could hold, rather than be killed after many minutes."""
    total, arms = psutil.virtual_memory().total, nested_cv.plan.arms
    needs = {arm.name: _bytes_needed(nested_cv, arm) for arm in arms}
    if too_large := [name for name, needed in needs.items() if needed > total]:
        others = ",".join(name for name in needs if name not in too_large)
        remedy = f"Run the others with 'arms=[{others}]'" if others else "Take a subset"
        n_samples = len(nested_cv.samples.codes)
        raise InputError(
            f"For {n_samples:,} samples, {', '.join(too_large)} would need about "
            f"{max(needs.values()) / 1e9:.0f} GB of memory, and this machine has "
            f"{total / 1e9:.0f}. {remedy}, or use a larger machine."
        )


def _bytes_needed(nested_cv: NestedCV, arm: ArmConfig) -> float:
    inner_folds, values = nested_cv.plan.cv.inner_folds, nested_cv.samples.values
    copies, kernels = arm.load_recipe().held_in_memory(inner_folds)
    copies += COPIES_FOR_ANY_ARM + (0 if is_large(values) else inner_folds)
    return LIBRARY_BYTES + copies * values.nbytes + kernels * values.itemsize * len(values) ** 2
