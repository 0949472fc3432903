"""What the Python interface accepts: every key, every kind of data, and the right types."""

import inspect
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import anndata
import pandas as pd
import pytest
from scipy import sparse
from support import ROOT, quick_keys, simulated, write_cohort

import genevote as gv
from genevote.config.compose import compose_run, compose_sweep
from genevote.config.schema import RunConfig
from genevote.io.options import CohortOptions
from genevote.workflows.keywords import NO_KEYS, keys_of
from genevote.workflows.points import without_data
from genevote.workflows.predict import PredictKeys
from genevote.workflows.registry import ModelsKeys, PromoteKeys, RollbackKeys
from genevote.workflows.validate import ValidateKeys

COHORT = simulated()
FRAME = COHORT.X.assign(type=COHORT.y)
SCHEMAS = {
    "compare": RunConfig,
    "run": RunConfig,
    "sweep": RunConfig,
    "load_cohort": CohortOptions,
    "validate": ValidateKeys,
    "predict": PredictKeys,
    "promote": PromoteKeys,
    "rollback": RollbackKeys,
    "list_models": ModelsKeys,
}


@pytest.mark.parametrize("name", SCHEMAS)
def test_each_key_of_the_schema_is_a_keyword_and_each_parameter_is_documented(name):
    function, fields = getattr(gv, name), set(SCHEMAS[name].model_fields)
    signature = inspect.signature(function)
    given = {key: object() for key in fields}
    assert keys_of(signature.bind(**given).arguments) == given
    assert set(signature.parameters) <= {*fields, *NO_KEYS, "data", "split", "resume", "sweep"}
    lines = [line for line in inspect.getdoc(function).splitlines() if not line.startswith(" ")]
    documented = {word.strip(" *") for line in lines for word in line.split(" : ")[0].split(",")}
    assert documented >= {*signature.parameters, "Returns", "Raises", "Examples"}


def test_keys_reach_the_plan_in_any_form():
    keys = {"label": "type", "arms": ["pcc_paper"], "pcc": {"threshold": 0.3}, "cv.folds": 2}
    result = gv.compare(FRAME, experiment="quick", seed=3, n_jobs=1, cv={"inner_folds": 2}, **keys)
    plan = result.plan
    assert (plan.cv.folds, plan.cv.repeats, plan.cv.inner_folds, plan.seed) == (2, 1, 2, 3)
    assert result.challenger.params["threshold"] == 0.3


@pytest.mark.parametrize(
    ("call", "keys", "message"),
    [
        ("compare", {"name": "er"}, "name= would have no effect"),
        ("compare", {"store_samples": False}, "store_samples= would have no effect"),
        ("compare", {"tracking_uri": "sqlite:///a.db"}, "tracking_uri= would have no effect"),
        ("compare", {"sweep": {"seed": [0, 1]}}, r"genevote\.sweep"),
        ("run", {"data": None, "experiment": "papers"}, r"genevote\.sweep"),
        ("run", {"data": None}, "data is needed"),
        ("run", {"sede": 1}, "Did you mean 'seed'"),
        ("run", {"cv": {"folds": 3}, "cv.folds": 4}, "cv.folds is given twice"),
        ("sweep", {"data": [FRAME, FRAME[1:]]}, "have one name"),
        ("load_cohort", {"data": COHORT.raw}, "not ndarray"),
        ("load_cohort", {"data": FRAME[:0]}, "The DataFrame: It is empty"),
        ("load_cohort", {"worksheet": "a"}, "how to read a file"),
        ("load_cohort", {"data": FRAME.assign(g3=float("inf"))}, "'g3' is infinite"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_store(tmp_path, monkeypatch, call, keys, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gv.InputError, match=message):
        getattr(gv, call)(**{"data": FRAME, "label": "type"} | keys)
    assert not list(tmp_path.iterdir())


def test_every_kind_of_data_gives_the_same_cohort(tmp_path):
    notes, genes = FRAME[["type"]], pd.DataFrame(index=COHORT.X.columns)
    kinds = [
        FRAME,
        FRAME.T,
        FRAME.rename_axis("sample").reset_index(),
        FRAME.assign(sample=FRAME.index).set_index("sample", drop=False),
        anndata.AnnData(sparse.csr_matrix(COHORT.raw), notes, genes),
        gv.Cohort(COHORT.X, notes=notes),
        write_cohort(COHORT, tmp_path / "t.csv"),
    ]
    for data in kinds:
        cohort = gv.load_cohort(data, label="type")
        assert cohort.digest == COHORT.digest, type(data)


def test_an_index_of_numbers_holds_ids_and_no_values():
    numbers = [7 * n * n + 1000 for n in range(60)]
    by_genes = COHORT.X.set_axis(numbers, axis=1).T
    cohort = gv.load_cohort(by_genes, layout="genes_in_rows")
    assert (cohort.sample_ids, list(cohort.X)) == (COHORT.sample_ids, list(map(str, numbers)))
    cohort = gv.load_cohort(FRAME.set_axis(pd.Index(numbers[:40], name="nr")), label="type")
    assert (cohort.sample_ids, list(cohort.X)) == (list(map(str, numbers[:40])), list(COHORT.X))


def test_own_data_do_not_pass_for_the_catalogues():
    keys = quick_keys(arms=["efsm_paper"])
    (file,) = compose_sweep(without_data(keys | {"dataset": Path("leukemia")})[0])
    assert file.withheld_arms(is_remote=True) == ["efsm_paper"]
    assert file.plan() == compose_run(keys | {"dataset": "own.csv"}).plan()
    assert file.plan() != compose_run(keys | {"dataset": "leukemia"}).plan()


def test_a_loaded_catalogue_cohort_keeps_the_papers_values_but_may_have_been_changed():
    keys = quick_keys(arms=["efsm_paper"])
    (loaded,) = compose_sweep(without_data(keys | {"dataset": replace(COHORT, name="leukemia")})[0])
    assert loaded.withheld_arms(is_remote=True) == ["efsm_paper"]
    assert loaded.plan() == compose_run(keys | {"dataset": "leukemia"}).plan()


def test_mypy_sees_the_types_from_a_users_script(tmp_path):
    right = [
        "import genevote as gv",
        *(f"gv.{name}" for name in gv.__all__),
        'result = gv.run("colon", arms=["auto"], cv={"folds": 3}, efsm={"max_depth": 3})',
        'genes: list[str] = result.arms["auto"].model.genes',
    ]
    wrong = [
        'gv.compare("colon", seed="one")',
        'gv.compare("colon").run_id',
        'number: int = gv.load_model("er").genes',
        'gv.promote("er", forse=True)',
        "gv.comprae",
    ]
    script = tmp_path / "script.py"
    script.write_text("\n".join(right + wrong))
    # From the checkout, whose cache spares mypy the libraries.
    command = [sys.executable, "-m", "mypy", "--no-error-summary", "src", str(script)]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    errors = [line.split(":") for line in printed.splitlines() if "script.py" in line]
    lines = [int(number) for _, number, kind, *_ in errors if kind == " error"]
    assert lines == [len(right) + 1 + place for place in range(len(wrong))], printed
