"""Prints the steps of a run as they happen."""

import sys

from genevote.cohort.cohort import Cohort
from genevote.reporting import console
from genevote.reporting.verdict_text import describe_verdict
from genevote.workflows.comparison import LoggedComparison, Sweep
from genevote.workflows.listener import Listener


class Printer(Listener):
    def dataset_missing(self, name: str, reason: str) -> None:
        print(f"{name} is missing, and the rest goes on. {reason}", flush=True)

    def resuming(self, n_fits_done: int) -> None:
        print(f"Resuming with {n_fits_done} fits done.")

    def point_started(self, point: dict[str, str]) -> None:
        print("==", *(f"{key}={value}" for key, value in point.items()))

    def comparison_started(self, cohort: Cohort) -> None:
        print(console.describe_cohort(cohort), *cohort.findings, sep="\n", flush=True)

    def withholding(self, arms: list[str], challenger: str, model_name: str) -> None:
        text = (
            f"{', '.join(arms)}: scored, but no model is logged or registered, as it would hold "
            "each patient's values. store_samples=true allows that."
        )
        if challenger in arms:
            text += (
                f"\nThe challenger is {challenger}, so {model_name}@challenger will not move. To "
                "move it, stop now and give store_samples=true or another challenger=."
            )
        print(text, flush=True)

    def fitting(self, run_id: str) -> None:
        print(f"If this is cut short: genevote run resume={run_id}", file=sys.stderr)

    def comparison_finished(self, result: LoggedComparison) -> None:
        print(f"\n{console.describe_comparison(result)}\n", *result.describe_models(), sep="\n")
        print(f"Report: {result.report}\nRun: {result.link}", flush=True)

    def point_finished(self) -> None:
        print()

    def sweep_finished(self, result: Sweep) -> None:
        print(console.text_table(result.readable_table()))
        if result.verdict:
            print(f"\n{describe_verdict(result.verdict)}")
        elif result.no_verdict:
            print(f"\n{result.no_verdict}")
        print(f"\nSweep: {result.link}")

    def cut_short(self, run_id: str) -> None:
        print(
            f"Finished folds are saved. Go on with: genevote run resume={run_id}", file=sys.stderr
        )
