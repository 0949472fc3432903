"""The end of a sweep over data sets."""

from collections.abc import Mapping, Sequence

from genevote.evaluation.results import Comparison
from genevote.evaluation.sweep_scores import NoVerdict, point_scores, sweep_scores
from genevote.evaluation.verdict import Verdict
from genevote.reporting.verdict_report import write_verdict
from genevote.tracking.runs import Run

VERDICT_TAG = "across_datasets"


def log_verdict(
    sweep: Run, comparisons: Sequence[Comparison], points: Sequence[Mapping[str, str]]
) -> tuple[Verdict | None, str]:
    """The verdict, or the reason why several data sets give none."""
    if len({point["dataset"] for point in points}) < 2:
        return None, ""
    try:
        verdict = Verdict.of(sweep_scores(list(map(point_scores, comparisons, points))))
    except NoVerdict as reason:
        return None, f"There is no verdict across data sets: {reason}"
    with sweep.artifacts() as folder:
        write_verdict(verdict, folder)
    sweep.log(tags={VERDICT_TAG: "true"})
    return verdict, ""
