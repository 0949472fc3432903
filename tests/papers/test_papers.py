import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, minmax_scale
from sklearn.tree import DecisionTreeClassifier
from support import QUICK, free_port, quick_plan, refusal, succeeds

from genevote import TargetCorrelationSelector, load_cohort
from genevote.config.compose import compose_run
from genevote.io import catalogue as catalogue_module
from genevote.io.download import Download
from genevote.papers import correlation, voting
from genevote.papers.cells import published, side_by_side

pytestmark = pytest.mark.usefixtures("blank_reports")

GENE_COUNTS = {
    "prostate": [299, 58, 10],
    "lung": [743, 274, 98],
    "chowdary": [410, 39, 5],
    "colon": [61, 9, 1],
    "west": [28, 5, 2],
    "leukemia": [465, 133, 36],
}


@pytest.mark.parametrize("name", GENE_COUNTS)
def test_the_correlation_papers_gene_counts(name, catalogue):
    cohort = load_cohort(name)
    selectors = [TargetCorrelationSelector(threshold=cut) for cut in (0.4, 0.5, 0.6)]
    assert [s.fit(cohort.values, cohort.y).get_support().sum() for s in selectors] == GENE_COUNTS[
        name
    ]
    printed = published("pcc").query("dataset == @name and metric == 'n_genes'")
    assert printed["published"].tolist()[::2] == GENE_COUNTS[name]


@pytest.mark.slow
def test_the_voting_paper_agrees_with_an_independent_implementation():
    cohort = load_cohort("colon")
    params = compose_run({"dataset": "colon"}).load_arm("efsm_paper").fixed_values
    measurements = []
    for seed in range(30):
        split = voting.VotingSplit("colon", params, [], 0.3, 2, seed)
        measurements += voting.measure_split(cohort.samples, split).measurements
    cells = side_by_side("efsm", measurements, ["colon"])
    means = cells.set_index(["metric", "classifier", "genes"])["paper_mean"].sort_index()
    reference = {"redundancy": 1069, "ridge": 1013, "E1": 1355, "E2": 713, "E3": 187}
    assert means["n_genes"]["any"][list(reference)].to_dict() == pytest.approx(reference, rel=0.08)
    assert means["accuracy"]["vote"]["E2"] == pytest.approx(0.823, abs=0.035)
    assert means["accuracy"]["vote"]["best"] > means["accuracy"]["vote"][["E1", "E2", "E3"]].max()


def test_each_protocol_of_the_correlation_paper_equals_a_plain_script():
    cohort = load_cohort("colon")
    X, y = cohort.values, cohort.codes
    jobs = list(correlation.fold_jobs(cohort, quick_plan(arms=["pcc_paper"]), [0.5]))
    measured = pd.DataFrame(m for job in jobs for m in correlation.measure_fold(*job))
    ours = measured.query("classifier == 'plain_tree' and metric == 'accuracy'").groupby("protocol")
    folds = [(job[1].split.train, job[1].split.test) for job in jobs[:3]]
    tree, selector = DecisionTreeClassifier(random_state=0), TargetCorrelationSelector()
    leaky = cross_val_score(tree, selector.fit_transform(minmax_scale(X), y), y, cv=folds)
    clean = cross_val_score(make_pipeline(MinMaxScaler(), selector, tree), X, y, cv=folds)
    assert ours.get_group("paper")["value"].tolist() == pytest.approx(leaky)
    assert ours.get_group("leak_free")["value"].tolist() == pytest.approx(clean)


def test_normality_tests_tell_an_outlier_from_a_bell():
    bell = correlation.normality_tests(norm.ppf(np.arange(1, 8) / 8))
    outlier = correlation.normality_tests(np.array([0.9, 0.91, 0.92, 0.9, 0.91, 0.92, 0.5]))
    assert min(bell["ks_p"], bell["shapiro_p"]) > 0.9
    assert max(outlier["ks_p"], outlier["shapiro_p"]) < 0.01


@pytest.fixture
def without_chin(tmp_path, monkeypatch):
    away = Download(f"http://127.0.0.1:{free_port()}/chin.RData")
    monkeypatch.setitem(
        catalogue_module.CATALOGUE, "chin", catalogue_module.Entry((1, 1), None, away)
    )
    monkeypatch.setenv("GENEVOTE_DATA_DIR", str(tmp_path / "cache"))


@pytest.mark.slow
def test_from_runs_to_the_results_page(workspace, without_chin):
    assert "experiment=papers" in refusal("results")
    assert "Missing: chin" in succeeds("reproduce", "dataset=colon,chin", "splits=1", "n_jobs=1")
    assert not workspace.client.search_registered_models()
    assert len(workspace.runs("tags.protocol = 'paper'")) == 2
    (parent,) = workspace.runs("tags.missing = 'chin'")
    assert len(list(workspace.artifact(parent, "").glob("*/*.png"))) == 8

    succeeds("results", "output=docs/page.md")
    tables = (workspace.folder / "docs/page.md").read_text()
    assert "| 9 / 9 / " in tables
    assert "could not be had: chin" in tables

    keys = ["dataset=colon,chin,srbct", "arms=[pcc_paper,pcc_tuned]", "pcc.max_depth=2"]
    out = succeeds("run", "experiment=papers", *keys, *QUICK)
    assert "chin is missing" in out
    assert "2 data sets are too few" in out
    (sweep,) = workspace.runs("tags.sweep = 'papers'")
    across = pd.read_csv(workspace.artifact(sweep, "across_datasets.csv"))
    tuned = workspace.runs("tags.arm = 'pcc_tuned'")
    gain = np.mean([run.data.metrics["balanced_accuracy_gain"] for run in tuned])
    assert across["mean_difference"].dropna().tolist() == pytest.approx([gain])
    assert "2 data sets are too few" in workspace.artifact(sweep, "report.html").read_text()

    figure = workspace.folder / "docs/page.png"
    figure.write_text("a user's own")
    assert "would overwrite docs/page.png" in refusal("results", "output=docs/page.md")
    figure.unlink()
    for _ in range(2):  # the second time over its own files
        succeeds("results", "output=docs/page.md")
    page = (workspace.folder / "docs/page.md").read_text()
    assert f"| {100 * gain:+.1f} (" in page
    assert "dataset=colon,srbct" in page
    assert figure.read_bytes().startswith(b"\x89PNG")
    assert (workspace.folder / "docs/page-papers.md").read_text() == tables

    workspace.client.delete_tag(sweep.info.run_id, "across_datasets")  # as 0.1.0 logged it
    workspace.artifact(sweep, "dataset_scores.csv").unlink()
    succeeds("results", "output=docs/page.md")
    assert (workspace.folder / "docs/page.md").read_text() == page


def test_a_data_set_of_neither_paper_is_refused(workspace):
    assert "Choose from: colon, leukemia, tumors11." in refusal(
        "reproduce", "paper=efsm", "dataset=west"
    )


@pytest.mark.slow
def test_the_rivals_run_on_the_papers_genes(workspace):
    rivals = ["adaboost", "gradient_boosting", "random_forest"]
    fewer = [f"{rival}.rival_n_estimators=5" for rival in rivals]
    succeeds("run", f"arms=[efsm_paper,{','.join(rivals)}]", *fewer, *QUICK)
    sizes = [workspace.arm_run(arm).data.metrics["n_genes"] for arm in ["efsm_paper", *rivals]]
    assert np.ptp(sizes) == 0
    assert workspace.arm_run("random_forest").data.params["rival_max_depth"] == "2"
