"""`genevote validate`."""

import pandas as pd
from pydantic import Field

from genevote.commands.model_keys import VersionKeys
from genevote.data.load import read_labelled
from genevote.data.options import CohortOptions, LabelOptions
from genevote.data.spreadsheet import write_csv
from genevote.evaluation.metrics import confusion
from genevote.evaluation.new_samples import validate
from genevote.evaluation.results import flattened
from genevote.evaluation.scoring import Scored
from genevote.keys import Text, checked, key_help
from genevote.reporting.console import text_table
from genevote.reporting.score_figures import confusion_figure, roc_figure
from genevote.tracking.evidence import write_predictions
from genevote.tracking.runs import open_run
from genevote.tracking.store import Store
from genevote.tracking.versions import find_version, predictor_of


class Keys(LabelOptions, VersionKeys):
    dataset: Text = Field(description="an independent, labelled cohort")


def describe_keys() -> str:
    return f"{key_help(Keys)}\n\nA name alone means its challenger."


def execute(typed: dict[str, str]) -> None:
    keys, store = checked(Keys, typed), Store()
    version = find_version(store, keys.reference, "challenger")
    predictor, title = predictor_of(store, version), f"{version.name} version {version.version}"
    options = CohortOptions(**keys.model_dump(include=set(LabelOptions.model_fields)))
    cohort = read_labelled(str(keys.dataset), options, known_genes=predictor.genes.tolist())
    result = validate(
        predictor, cohort, version.tags.get("positive"), near_copies=keys.find_replicates
    )
    scored, findings = result.scored, "".join(f"{finding}\n" for finding in result.findings)
    with open_run(store, f"validate {title}") as run:
        run.log(
            params=keys.model_dump(exclude_none=True),
            metrics=flattened(scored.estimates) | {"n_samples": len(scored.predictions)},
            tags={
                "validates": version.run_id,
                "model": version.name,
                "model_version": version.version,
                "cohort": cohort.name,
                "data_digest": cohort.digest,
            },
        )
        with run.artifacts() as folder:
            write_predictions(scored, folder)
            write_csv(_confusion_table(scored), folder / "confusion.csv")
            (folder / "findings.txt").write_text(findings, encoding="utf-8")
            confusion_figure({title: scored}).savefig(folder / "confusion.png")
            if "roc_auc" in scored.estimates:
                roc_figure({title: scored}).savefig(folder / "roc.png")
        tag = f"validation.{cohort.digest[:8]}"
        store.client.set_model_version_tag(version.name, version.version, tag, run.id)
    positive = f"; positive class: {scored.positive}" if scored.positive else ""
    print(
        f"{findings}{title} on {cohort.name}: {len(scored.predictions):,} samples scored{positive}"
    )
    print(f"\n{text_table(_score_table(scored))}\n\n{text_table(_confusion_table(scored))}")
    print(f"\nRun: {run.link}")


def _score_table(scored: Scored) -> pd.DataFrame:
    return pd.DataFrame(
        {"metric": name, "score": f"{e.value:.3f}", "95% interval": f"{e.low:.3f} to {e.high:.3f}"}
        for name, e in scored.estimates.items()
    )


def _confusion_table(scored: Scored) -> pd.DataFrame:
    matrix = confusion(scored.codes, scored.calls, len(scored.classes))
    table = pd.DataFrame(matrix, scored.classes, [f"called {name}" for name in scored.classes])
    return table.reset_index(names="true")
