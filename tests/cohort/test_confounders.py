"""On noise, whatever gives the label away must stop a run."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import QUICK, findings, quick_keys, refusal, simulated, succeeds, write_cohort

from genevote import Cohort, InputError, compare, load_cohort

NOISE = simulated(60, 200, shift=0)
NUMBERS, RNG = np.arange(60), np.random.default_rng(3)
NEARLY_THE_LABEL = NOISE.codes ^ (NUMBERS < 5)
KEYS = quick_keys(arms=["svm_all_genes"])


def counts(depths, n_genes=200):
    means = RNG.lognormal(2, 1.5, n_genes) * np.reshape(depths, (-1, 1))
    return pd.DataFrame(RNG.poisson(means), NOISE.X.index).add_prefix("g")


def with_notes(**notes):
    return replace(NOISE, notes=pd.DataFrame(notes, NOISE.X.index))


def with_gaps(in_first, in_second, written=np.nan, X=NOISE.X):
    first = (NOISE.codes == 0)[:, None]
    return replace(NOISE, X=X.mask(np.where(first, in_first, in_second), written))


GENES = np.arange(200)
UNEVEN = np.random.default_rng(4).random((2, 60, 200)) < [[[0.2]], [[0.01]]]
CONFOUNDED = {
    "batch": with_notes(batch=NEARLY_THE_LABEL),
    "Plate ID": with_notes(**{"Plate ID": NEARLY_THE_LABEL * 4 + NUMBERS % 4}),
    "site": with_notes(site=np.array(["Oslo", "Lund"])[NEARLY_THE_LABEL]),
    "depth": Cohort(counts(1 + 3 * NEARLY_THE_LABEL), NOISE.y),
    "depth, logged": Cohort(np.log2(1 + counts(1 + 3 * NEARLY_THE_LABEL, 1500)), NOISE.y),
    "depth, of one class in three": Cohort(counts(1 + 2 * (NUMBERS % 3 == 0)), NUMBERS % 3),
    "missing": with_gaps(RNG.random((60, 200)) < 0.2, RNG.random((60, 200)) < 0.02),
    "missing, equally many": with_gaps(GENES < 9, GENES > 190),
    "missing, as 0": with_gaps(*UNEVEN, 0),
    "missing, as -999": with_gaps(*UNEVEN, -999),
    "missing, as 9999": with_gaps(*UNEVEN, 9999),
    "missing, as 0 among ratios": with_gaps(*UNEVEN, 0, NOISE.X - NOISE.X.mean()),
    "depth, of a few logs": replace(NOISE, X=NOISE.X.add(0.5 * NOISE.codes, axis=0)),
    "library_prep": with_notes(library_prep=np.array(["polyA", "ribo"])[NEARLY_THE_LABEL]),
    "g7": replace(NOISE, X=NOISE.X.assign(g7=8 + NOISE.codes + RNG.normal(0, 0.01, 60))),
}


@pytest.mark.parametrize("case", CONFOUNDED)
def test_a_confounder_stops_a_comparison_until_it_is_accepted(case):
    name = case.split(",")[0]
    with pytest.raises(InputError, match=rf"confounded.*accept_confounders=\[{name}\]"):
        compare(CONFOUNDED[case], **KEYS)
    (caveat,) = compare(CONFOUNDED[case], accept_confounders=[name], **KEYS).cohort.caveats
    assert "confounded with the label" in caveat


SOUND = {
    "batches across the classes": with_notes(batch=NUMBERS % 3, lane=NUMBERS // 2, run=NUMBERS),
    "anatomy": with_notes(tumor_site=NOISE.codes),
    "uneven depth": Cohort(counts(RNG.lognormal(0, 0.7, 60)), NOISE.y),
    "markers that move the total": Cohort(
        counts(np.ones(60)) * np.where((GENES < 30) & (NOISE.codes == 1)[:, None], 20, 1), NOISE.y
    ),
    "gaps anywhere": with_gaps(RNG.random((60, 200)) < 0.2, RNG.random((60, 200)) < 0.2),
}


@pytest.mark.parametrize("case", SOUND)
def test_a_sound_cohort_is_not_stopped(case):
    assert "Warning" not in findings(compare(SOUND[case], **KEYS).cohort)


def test_unseen_batches_need_no_acceptance():
    cohort = CONFOUNDED["Plate ID"]
    assert not compare(cohort, **KEYS | {"cv": {"split": "plate id"}}).cohort.caveats
    assert not compare(cohort, group="plate id", **KEYS).cohort.caveats


def test_what_was_named_and_accepted_on_loading_holds_for_compare(tmp_path):
    path = write_cohort(NOISE, tmp_path / "t.csv", freezer=np.array(["a", "b"])[NOISE.codes])
    with pytest.raises(InputError, match="batch 'freezer'"):
        compare(load_cohort(path, label="type", batch="freezer"), **KEYS)
    accepted = load_cohort(path, label="type", batch="freezer", accept_confounders="freezer")
    assert len(compare(accepted, **KEYS).cohort.caveats) == 1
    with pytest.raises(InputError, match="Unknown confounder 'dept'"):
        load_cohort(path, label="type", accept_confounders="dept")


def test_check_reports_it_and_an_accepted_run_says_it_everywhere(workspace):
    write_cohort(NOISE, "t.csv", batch=NEARLY_THE_LABEL)
    words, caveat = ["dataset=t.csv", "label=type", "arms=auto", *QUICK], "is confounded with"
    assert "A run would be refused" in succeeds("check", *words)
    assert "cv.split=batch" in refusal("run", *words)
    assert not workspace.runs()
    printed = succeeds("run", *words, "accept_confounders=batch")
    assert "confounded" in printed.splitlines()[0]
    assert caveat in printed.split("Scores are from")[1]
    page = workspace.artifact(workspace.parents()[0], "report.html")
    assert caveat in page.read_text().split("</section>")[0]
    assert caveat in workspace.client.get_model_version("t-type", 1).description
