"""The nested search alone, without start-up and logging, on one worker and on two.

python experiments/benchmark_cores.py
"""

import time

from genevote import compare, load_cohort

if __name__ == "__main__":
    cohort, seconds = load_cohort("leukemia"), {}
    for n_jobs in (1, 2):
        keys = {"arms": ["efsm_tuned"], "n_jobs": n_jobs}
        compare("colon", search={"trials": 1}, cv={"repeats": 1}, **keys)  # starts the workers
        start = time.perf_counter()
        compare(cohort, **keys)
        seconds[n_jobs] = time.perf_counter() - start
    print(f"one worker {seconds[1]:.1f} s, two {seconds[2]:.1f} s, {seconds[1] / seconds[2]:.2f}×")
