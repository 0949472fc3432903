import io
import shutil
import unicodedata
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader
from support import laboratory, quick_keys, simulated

from genevote import compare
from genevote.evaluation.known_patients import patient_table
from genevote.evaluation.new_samples import validate
from genevote.evaluation.results import flattened
from genevote.reporting import labels, tuning
from genevote.reporting.numbers import Scores
from genevote.reporting.report import write_report
from genevote.reporting.report_text import panel_sentence, tree_rules
from genevote.reporting.validation_report import write_validation_report

MARKUP = "<img src=x onerror=alert(1)><b>$x_{$</b>"
LONG = "Carcinoma_poorly_differentiated_of_unknown_primary_"
FACTS = {"Date": "2001-02-03", "Run": "0123456789abcdef" * 2, "Model": "its-name"}


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("no Chromium on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


def awkward(n_classes, seed=0):
    cohort = simulated(66, 240, n_classes, shift=3, seed=seed)
    X = cohort.X.rename(columns={"g0": "<script>alert(2)</script>", "g3": LONG + "gene"})
    y = cohort.y.str.replace("class_", LONG).replace(LONG + "0", MARKUP)
    return replace(cohort, X=X, y=y, name=LONG + "cohort.csv", checked_genes=frozenset(X))


def opened(browser, folder):
    """The page's text, and that of its print on A4 without any spaces. It must fit a phone."""
    page, requests, dialogs = browser.new_page(viewport={"width": 390, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    address = (folder / "report.html").as_uri()
    page.goto(address)
    assert [url for url in requests if not url.startswith("data:")] == [address] and not dialogs
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    # Drawn at their own size, so that their text is as large as it was made.
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.width)")
    assert widths == [346] * len(list((folder / "figures").glob("*.png")))
    targets = page.eval_on_selector_all("a", "links => links.map(link => link.hash)")
    assert all(page.query_selector(target) for target in targets)
    printed = PdfReader(io.BytesIO(page.pdf(format="A4")))
    return page, squeezed("".join(sheet.extract_text() for sheet in printed.pages))


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())  # which also parts ligatures


@pytest.fixture(scope="module")
def two_classes():
    cohort = awkward(2)
    age = np.random.default_rng(0).normal(60, 9, 66)
    cohort = replace(cohort, covariates=pd.DataFrame({"age": age}, cohort.X.index))
    arms = ["auto", "efsm_paper", "efsm_tuned"]
    return compare(cohort, **quick_keys(arms=arms, permutations=1, sensitivity=0.8, prevalence=0.1))


@pytest.fixture(scope="module")
def eleven_classes():
    keys = quick_keys(arms=["pcc_paper", "pcc_tuned"], pcc={"threshold": 0.0, "max_depth": 3})
    return compare(awkward(11), **keys)


@pytest.mark.parametrize("which", ["two_classes", "eleven_classes"])
def test_the_report_fits_a_phone_and_prints_whole(request, browser, tmp_path, which):
    result = request.getfixturevalue(which)
    write_report(result, tmp_path, FACTS)
    page, printed = opened(browser, tmp_path)
    challenger, answer = result.challenger, page.inner_text("#answer")
    assert f"call {challenger.metrics['accuracy']:.0%} right" in answer
    expected = [*FACTS.values(), *result.cohort.classes, *challenger.model.panel, "paper"]
    for arm in result.arms.values():
        rows = tuning.settings(arm).to_dict("records")
        assert [row["setting"] for row in rows] == list(arm.params)
        expected += [row["setting"] + row["meaning"] + row["final model"] for row in rows]
        expected.append(tree_rules(arm.model) or "")
    # A page's end may fall within a tree.
    lines = [line for text in expected for line in text.splitlines()]
    assert [line for line in lines if squeezed(line) not in printed] == []
    if which == "eleven_classes":  # a tree of depth 3 has eight leaves at most
        assert answer.count("pcc_tuned fails on") >= 3 and "it finds 0 of 6" in answer
    else:
        assert "PPV" in answer and "age" in page.inner_text("#methods")


def test_a_validations_report(browser, tmp_path, eleven_classes):
    model, training = eleven_classes.challenger.model, patient_table(awkward(11))[:0]
    result = validate(model, awkward(11, seed=1), None, training)
    evidence = [Scores("Here", flattened(result.scored.estimates))]
    write_validation_report(result, model, evidence, MARKUP, LONG, FACTS, tmp_path)
    page, printed = opened(browser, tmp_path)
    assert f"The validation failed: {MARKUP}" in page.inner_text("#answer")
    assert all(squeezed(text) in printed for text in [*model.panel, *model.classes])


def test_twins_are_set_side_by_side_in_one_unit(two_classes):
    (pair,) = tuning.pairs(two_classes)
    table = pair.table.set_index("setting")
    tuned = two_classes.arms["efsm_tuned"].params
    assert table.loc["rfe_genes", "efsm_paper"] == "120"  # the paper's half of 240
    assert table.loc["rfe_genes", "efsm_tuned"] == str(tuned["rfe_genes"])
    assert sorted(table["efsm_paper"].filter(like="weight_")) == ["1", "2", "3"]
    assert table.loc["max_depth", "its folds"] == "always 2"
    assert "ridge_rule" in pair.changed and "rfe_step" in pair.changed
    differs = table["efsm_paper"] != table["efsm_tuned"]
    assert set(pair.changed) == set(table.index[differs]) != set(table.index)


def test_a_tree_uses_the_genes_that_it_splits_on(eleven_classes):
    model = eleven_classes.arms["pcc_paper"].model
    count = len({line.split("--- ")[1].split()[0] for line in tree_rules(model).splitlines()}) - 1
    assert f"splits on {count} genes" in panel_sentence(model)
    assert f"240 (tree: {count})" in repr(eleven_classes)
    assert labels.class_ticks(model.classes) == [str(number) for number in range(1, 12)]


def test_a_genes_direction_is_taken_within_studies():
    studies = {"a": laboratory([24, 8], "ratios"), "b": laboratory([8, 24], "intensities")}
    genes = compare(studies=studies, **quick_keys(arms=["portable"])).challenger.genes
    found = genes.set_index("gene")["direction"]
    assert found[["g0", "g1"]].tolist() == ["higher in pos", "lower in pos"]


def test_the_trees_rules_are_in_the_units_of_the_data():
    cohort = simulated()
    marker = 5 + 6 * cohort.codes + cohort.X["g59"] / 2
    cohort = replace(cohort, X=cohort.X.assign(g60=marker))
    arm = compare(cohort, **quick_keys(arms=["pcc_tuned"], pcc={"threshold": 0.95})).challenger
    cut = (marker[cohort.codes == 0].max() + marker[cohort.codes == 1].min()) / 2
    assert f"g60 <= {cut:.3f}\n|   |--- class: class_0" in tree_rules(arm.model)
