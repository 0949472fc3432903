import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright
from support import QUICK, quick_keys, simulated, succeeds, write_cohort

from genevote import compare
from genevote.reporting.report_text import tree_rules

MARKUP = "<img src=x onerror=alert(1)><b>$x_{$</b>"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("no Chromium on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.mark.parametrize("n_classes", [2, 11])
def test_the_report_in_a_browser(workspace, browser, n_classes):
    cohort = simulated(66, n_classes=n_classes, shift=3)
    X = cohort.X.rename(columns={"g0": "<script>alert(2)</script>"})
    write_cohort(replace(cohort, X=X, y=cohort.y.replace("class_0", MARKUP)), "t.csv")
    succeeds("run", "dataset=t.csv", "label=type", "permutations=1", *QUICK)
    report = workspace.artifact(workspace.runs("tags.dataset = 't.csv'")[0], "report.html")

    page, requests, dialogs = browser.new_page(viewport={"width": 700, "height": 900}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    page.goto(report.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert not dialogs
    text = page.inner_text("body")
    assert MARKUP in text
    assert "will score a little lower on new data" in text
    assert (
        f"call {workspace.arm_run('auto').data.metrics['accuracy']:.0%} right"
        in page.inner_text("#answer")
    )
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) == len(list(report.with_name("figures").glob("*.png"))) == 10
    assert min(widths) > 300
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


def test_the_trees_rules_are_in_the_units_of_the_data():
    cohort = simulated()
    marker = 5 + 6 * cohort.codes + cohort.X["g59"] / 2
    cohort = replace(cohort, X=cohort.X.assign(g60=marker))
    arm = compare(cohort, **quick_keys(arms=["pcc_tuned"], pcc={"threshold": 0.95})).challenger
    cut = (marker[cohort.codes == 0].max() + marker[cohort.codes == 1].min()) / 2
    assert f"g60 <= {cut:.3f}\n|   |--- class: class_0" in tree_rules(arm.model)
