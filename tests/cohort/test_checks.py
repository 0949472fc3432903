from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import findings, quick_keys, refusal, simulated, succeeds, write_cohort

from genevote import Cohort, compare, load_cohort

NUMBERS = np.arange(40)


@pytest.fixture
def load(tmp_path):
    def load(cohort, notes=None, **keys):
        path = write_cohort(cohort, tmp_path / "t.csv", **(notes or {}))
        return load_cohort(path, label="type", **keys)

    return load


def test_a_sound_cohort_gets_no_warning(load):
    for n_genes in (2, 10, 500):
        assert "Warning" not in findings(load(simulated(200, n_genes, shift=1)))


@pytest.mark.parametrize("noise", [0.02, 0.3, 0.8])
@pytest.mark.parametrize("group", ["person", None])
def test_near_copies_with_random_labels_score_at_chance(load, noise, group):
    patients, rng = simulated(30, 500, shift=0), np.random.default_rng(1)
    values = np.repeat(patients.values, 2, axis=0) + rng.normal(0, noise, (60, 500))
    cohort = Cohort(pd.DataFrame(values).add_prefix("g"), pd.Series(np.repeat(patients.labels, 2)))
    read = load(cohort, {"person": NUMBERS[:30].repeat(2)}, group=group)
    assert read.units.tolist() == NUMBERS[:30].repeat(2).tolist()
    assert compare(read, **quick_keys(arms=["svm_all_genes"])).table["accuracy"][0] < 0.72


def test_a_column_of_patients_groups_without_being_asked(load):
    assert load(simulated(), {"Patient ID": NUMBERS // 4}).groups.nunique() == 10
    assert "groups nothing" in findings(load(simulated(), {"who": NUMBERS}, group="who"))


def test_names_that_repeat_or_became_dates(load):
    cohort = simulated()
    X = cohort.X.rename(index={"s1": "s0"}, columns={"g1": "g0", "g8": "2-Sep", "g9": "Mar-01"})
    read = load(Cohort(X, cohort.y.set_axis(X.index)))
    assert read.units[0] == read.units[1]
    assert read.X.shape == (40, 60)
    for text in ("Sample ids repeat", "1 gene ids repeat", "into dates", "2-Sep, Mar-01"):
        assert text in findings(read)


def test_labels_are_merged_left_out_and_chosen(load):
    cohort = simulated(n_classes=3)
    y = cohort.y.copy()
    y.iloc[:4] = ["CLASS_0", " class_1", "[Not Available]", "NA"]
    read = load(replace(cohort, y=y), classes=["Class_0", "class_1"], positive="CLASS_1")
    assert (read.classes, read.positive_class) == (["class_0", "class_1"], "class_1")
    assert "'CLASS_0' into 'class_0'" in findings(read)
    assert "Left out, having no label (2): s2, s3" in findings(read)


def test_a_confounded_batch_is_named(load):
    cohort = simulated()
    assert "confounded" in findings(
        load(cohort, {"lab": cohort.codes ^ (NUMBERS < 3)}, batch="lab")
    )
    assert "confounded" not in findings(load(cohort, {"lab": NUMBERS % 2}, batch="lab"))


def test_a_copy_of_the_label_is_no_gene(load):
    cohort = simulated()
    X = cohort.X.assign(g20=2.5 * cohort.codes, g21=cohort.codes + 0.01 * cohort.X["g21"])
    read = load(replace(cohort, X=X))
    assert "g20" not in read.X
    assert "left out: g20" in findings(read)
    assert "'g21' is confounded with the label" in findings(read)


def test_counts_are_normalised_so_that_depth_cannot_give_the_class_away(load):
    rng, y = np.random.default_rng(0), simulated(60).y
    depth = np.where(y == "class_0", 1, 1.5)[:, None]
    counts = pd.DataFrame(rng.negative_binomial(5, 5 / (5 + 300 * depth), (60, 200)), y.index)
    cohort = Cohort(counts.add_prefix("g"), y)
    keys = quick_keys(arms=["svm_all_genes"], accept_confounders="depth")
    assert "look like raw counts" in findings(load(cohort))
    assert compare(load(cohort), **keys).table["accuracy"][0] < 0.7
    assert compare(load(cohort, transform="none"), **keys).table["accuracy"][0] > 0.9


def test_missing_values_are_filled_inside_the_folds(load):
    cohort = simulated(shift=3)
    X = cohort.X.mask(np.random.default_rng(0).random(cohort.X.shape) < 0.05).assign(g30=np.nan)
    assert compare(load(replace(cohort, X=X)), **quick_keys()).table["accuracy"].min() > 0.75


def test_given_folds_leave_each_site_out_and_respect_groups(tmp_path):
    path = write_cohort(simulated(), tmp_path / "t.csv", site=NUMBERS // 10, who=(NUMBERS + 1) // 2)
    keys = {"label": "type", "group": "who", "cv": {"split": "site"}, "arms": ["svm_all_genes"]}
    calls = compare(str(path), n_jobs=1, **keys).arms["svm_all_genes"].predictions
    assert calls["fold"].tolist() == (NUMBERS // 10).tolist()
    printed = succeeds("check", f"dataset={path}", "label=type", "group=who", "cv.split=site")
    assert "Some groups span these folds" in printed


def test_too_few_groups_are_a_finding_and_stop_a_run(tmp_path):
    cohort = simulated()
    path = write_cohort(cohort, tmp_path / "t.csv", who=cohort.codes * 2 + NUMBERS % 2)
    words = [f"dataset={path}", "label=type", "group=who"]
    assert "A run would be refused" in succeeds("check", *words)
    assert "'class_0' has 2" in refusal("run", *words)


def test_a_missing_file_says_where_paths_start(monkeypatch):
    monkeypatch.setenv("MLFLOW_RUN_ID", "1")
    assert "the project's folder under `mlflow run`" in refusal("check", "dataset=none.csv")


def test_a_coded_label_beside_the_genes_is_named_as_a_copy(load):
    cohort = simulated()
    read = load(cohort, {"G999": cohort.codes})
    assert "G999" not in read.X
    assert "copies of the label, not genes, and are left out: G999" in findings(read)
    assert "not used as genes: status" in findings(load(cohort, {"status": cohort.codes}))
