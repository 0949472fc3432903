import numpy as np
import pandas as pd

from genevote.evaluation.sweep_scores import SweepScores
from genevote.evaluation.verdict import Verdict
from genevote.reporting.answer_page import SETTINGS, answer_page
from genevote.reporting.verdict_report import write_verdict

MARKUP = "=<img src=x onerror=alert(1)>|$x_{$"


def verdict_with(gains):
    """Twelve data sets, on which each arm is ahead of efsm_paper by about its gain."""
    rng = np.random.default_rng(0)
    rows = [
        {
            "dataset": f"{MARKUP}{number}",
            "arm": arm,
            "twin": None if arm == "efsm_paper" else "efsm_paper",
            "balanced_accuracy": level + gain * (1 + (number - 5.5) / 100),
            "n_genes": 900 if arm == "efsm_paper" else 30,
            "independent_samples": 60,
            "caveats": "",
            **dict.fromkeys(SETTINGS, 2),
        }
        for number, level in enumerate(rng.uniform(0.6, 0.8, 12))
        for arm, gain in ({"efsm_paper": 0} | gains).items()
    ]
    return Verdict.of(SweepScores(pd.DataFrame(rows), {}))


def test_the_answer_follows_from_the_scores():
    gains = {"efsm_tuned": 0.07, "efsm_tuned_weights": -0.02, "efsm_tuned_depth": 0}
    page = answer_page(verdict_with(gains), "ablation", "a figure.png", "tables.md")
    assert "The voting paper: tuning gains 7.0 points, which is beyond chance" in page
    assert "from 900 to 30 genes" in page
    assert "weights loses 2.0 points, which is a loss beyond chance" in page
    assert "depth gains nothing" in page
    assert "correlation paper" not in page
    assert "(a%20figure.png)" in page
    assert r"| =\<img src=x onerror=alert(1)\>\|\$x\_{\$0 |" in page


def test_names_stay_text_in_the_report_and_its_tables(tmp_path):
    write_verdict(verdict_with({MARKUP: 0.05}), tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<img src=x" not in page
    assert "&gt;|$x_{$ is better than efsm_paper." in page
    assert page.count('src="data:image/png') == 2
    assert "#answer {" in page
    assert pd.read_csv(tmp_path / "across_datasets.csv")["arm"][0] == f"'{MARKUP}"
