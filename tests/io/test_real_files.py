import pandas as pd
import pytest
from support import QUICK, findings, refusal, succeeds

from genevote import Cohort, load_cohort
from genevote.cohort.replicates import group_replicates
from genevote.io.load import read_cohort
from genevote.io.options import CohortOptions

GSE = "GSE14520-GPL571_series_matrix.txt.gz"
KAGGLE = {"dataset": "data_set_ALL_AML_train.csv", "sheet": "actual.csv", "label": "cancer"}
COUNTS = {"dataset": "SRP029880.raw_counts.tsv", "sheet": "SRP029880.colData.tsv", "label": "group"}


def located(folder, keys):
    return {
        k: folder / v if k in ("dataset", "sheet", "annotation") else v for k, v in keys.items()
    }


@pytest.mark.parametrize(
    ("keys", "shape", "counts"),
    [
        ({"dataset": "all_aml_train.gct", "sheet": "all_aml_train.cls"}, (38, 7129), [27, 11]),
        ({"dataset": "all_aml_test.gct", "sheet": "all_aml_test.cls"}, (35, 7129), [21, 14]),
        ({"dataset": "aml_aml_train_marker_selection.gct"}, (38, 7129), None),
        ({"dataset": GSE, "label": "Tissue"}, (43, 22268), [19, 22, 1, 1]),
        (KAGGLE, (38, 7129), [27, 11]),
        (COUNTS, (10, 19719), [5, 5]),
        ({"dataset": "west.csv", "label": "labs"}, (49, 7129), [24, 25]),
        ({"dataset": "Colon.arff"}, (62, 2000), [22, 40]),
        ({"dataset": "SRBCT.xlsx", "label": "class"}, (83, 2308), [29, 11, 18, 25]),
        (
            {"dataset": "10x_pbmc68k_reduced.h5ad", "label": "bulk_labels"},
            (700, 765),
            [129, 95, 13, 68, 8, 19, 31, 54, 43, 240],
        ),
    ],
)
def test_right_answer(real_files, keys, shape, counts):
    cohort = load_cohort(**located(real_files, keys))
    assert cohort.X.shape == shape
    assert cohort.X.columns.is_unique
    assert (None if cohort.y is None else cohort.y.value_counts().sort_index().tolist()) == counts
    assert keys != COUNTS or cohort.positive_class == "CASE"
    assert cohort.transform == ("log_cpm" if keys == COUNTS else "none")


def test_gene_ids_and_descriptions_are_told_apart(real_files):
    for keys in (KAGGLE, {"dataset": "all_aml_train.gct"}):
        first = load_cohort(**located(real_files, keys)).annotation.iloc[0]
        assert first.name == "AFFX-BioB-5_at"
        assert first["description"] == "AFFX-BioB-5_at (endogenous control)"


def test_an_empty_series_points_to_its_supplement(real_files):
    path = real_files / "GSE99709_series_matrix.txt.gz"
    assert "supplementary file (GSE99709_Stat3RNA" in refusal("check", f"dataset={path}")


@pytest.mark.parametrize("name", ["colon", "srbct", "gravier", "sorlie"])
def test_a_catalogue_cohort_keeps_its_genes_as_a_plain_table(catalogue, name):
    cohort = load_cohort(name)
    assert read_cohort(Cohort(cohort.X, cohort.y), CohortOptions()).X.shape == cohort.X.shape


def test_chowdarys_pairs_are_noticed_without_its_groups(catalogue):
    cohort = load_cohort("chowdary")
    assert "seem to come in pairs" in findings(group_replicates(Cohort(cohort.X, cohort.y)))


@pytest.mark.slow
def test_the_liver_series_runs_grouped_by_patient(real_files, workspace):
    people = load_cohort(real_files / GSE).notes["Individual"]
    people.str[:-1].rename("patient").to_csv("patients.csv")
    keys = {"dataset": GSE, "annotation": "GPL96.txt.gz", "label": "Tissue", "group": "patient"}
    words = [f"{key}={value}" for key, value in located(real_files, keys).items()]
    classes = "classes=[Liver Tumor Tissue,Liver Non-Tumor Tissue]"
    succeeds("run", *words, classes, "sheet=patients.csv", "arms=pcc_tuned", *QUICK)
    assert workspace.client.get_registered_model("GSE14520-GPL571_series_matrix-Tissue").aliases
    run = workspace.arm_run("pcc_tuned")
    calls = pd.read_csv(workspace.artifact(run, "predictions.csv"), index_col="sample")
    assert len(calls) == 41
    assert calls.groupby(people.str[:-1])["fold"].nunique().max() == 1
    assert pd.read_csv(workspace.artifact(run, "genes.csv"))["symbol"].notna().mean() > 0.8


@pytest.mark.parametrize(
    ("keys", "model"),
    [(KAGGLE, "data_set_ALL_AML_train-cancer"), (COUNTS, "SRP029880.raw_counts-group")],
)
@pytest.mark.slow
def test_a_file_runs_to_a_registered_model(real_files, workspace, keys, model):
    words = [f"{key}={value}" for key, value in located(real_files, keys).items()]
    printed = succeeds(
        "run", *words, "arms=pcc_tuned", "search.trials=2", "cv.repeats=1", "n_jobs=1"
    )
    assert f"{model}@challenger" in printed
    logged = workspace.artifact(workspace.runs("tags.dataset != ''")[0], "findings.txt").read_text()
    assert printed.startswith(logged)
    assert ("Inner folds shrink from 5 to 4" in logged) == (keys == COUNTS)
