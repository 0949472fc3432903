"""Numeric columns that are no genes, and genes that only look odd."""

import numpy as np
import pandas as pd
import pytest
from support import findings, simulated, write_cohort

from genevote import Cohort, InputError, load_cohort
from genevote.cohort.gene_ids import approved_symbols
from genevote.io.load import read_cohort
from genevote.io.options import CohortOptions

NOISE = simulated(60, 120, shift=0)
SYMBOLS = sorted(name for name in approved_symbols() if name.isalnum() and len(name) < 7)[::97]
NAMINGS = {
    "series": [f"GN{number}" for number in range(120)],
    "symbols": SYMBOLS[:120],
    "mouse": [name.capitalize() for name in SYMBOLS[:120]],
    "lower": [name.lower() for name in SYMBOLS[:120]],
    "ensembl": [f"ENSG{number:011}.{number % 9}" for number in range(120)],
    "probes": [f"{200_000 + number}_s_at" for number in range(120)],
}
SCALES = {"logs": NOISE.X.round(3), "counts": (2**NOISE.X * np.geomspace(0.02, 9, 120)).round()}
RNG = np.random.default_rng(5)
CLINICAL = {
    "Ki67": (10 + 30 * NOISE.codes + RNG.gamma(3, 3, 60)).round(1),
    "RFS": (300 + 900 * NOISE.codes + RNG.gamma(3, 90, 60)).round(),
    "PFI.time": (200 + 700 * NOISE.codes + RNG.gamma(3, 90, 60)).round(),
    "overall_survival_months": (5 + 3 * NOISE.codes + RNG.gamma(3, 0.5, 60)).round(3),
    "LVI": NOISE.codes ^ (RNG.random(60) < 0.2),
    "AFP (ng/ml)": RNG.gamma(3, 3, 60).round(3),
}


@pytest.fixture(params=["file", "genes in rows", "Cohort"])
def load(request, tmp_path):
    def load(X, **keys):
        path = tmp_path / "t.csv"
        if request.param == "Cohort":
            return read_cohort(Cohort(X, NOISE.y), CohortOptions(**keys))
        if request.param == "file":
            write_cohort(Cohort(X, NOISE.y), path)
        else:
            X.assign(type=NOISE.y).T.to_csv(path, index_label="gene")
        return load_cohort(path, label="type", **keys)

    return load


def with_columns(X, place, **columns):
    return pd.concat([X.iloc[:, :place], pd.DataFrame(columns, X.index), X.iloc[:, place:]], axis=1)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("naming", NAMINGS)
def test_clinical_columns_are_set_aside_wherever_they_stand(load, naming, scale):
    genes = SCALES[scale].set_axis(NAMINGS[naming], axis=1)
    scattered = genes
    for number, (name, values) in enumerate(CLINICAL.items()):
        scattered = with_columns(scattered, 15 + 18 * number, **{name: values})
    for X in (with_columns(genes, 0, **CLINICAL), with_columns(genes, 120, **CLINICAL), scattered):
        cohort = load(X)
        assert list(cohort.X) == list(genes)
        assert set(CLINICAL) <= set(cohort.notes)
        assert cohort.transform == (
            "log_cpm" if scale == "counts" and naming != "probes" else "none"
        )


@pytest.mark.parametrize("naming", NAMINGS)
def test_genes_that_the_list_lacks_stay(load, naming):
    names = ["ZWINTAS", *NAMINGS[naming][1:-1], "Igk-V1"]
    names[40:44] = ["control", "OK/SW-CL.36", "hCG_2023776", "AFFX-hum_alu_at"]
    assert list(load(SCALES["logs"].set_axis(names, axis=1)).X) == names


def test_a_symbol_in_the_clinical_block_goes_with_it(load):
    genes = SCALES["logs"].set_axis(NAMINGS["symbols"], axis=1)
    block = {"NPI": RNG.normal(8, 1, 60).round(3), "CRP": CLINICAL["Ki67"], "PGR": CLINICAL["LVI"]}
    assert list(load(with_columns(genes, 0, **block)).X) == list(genes)


@pytest.mark.parametrize(
    ("name", "values"),
    [("RCB", (7 + 2.5 * NOISE.codes + RNG.normal(0, 0.7, 60)).round(3)), ("AFP", CLINICAL["RFS"])],
)
def test_doubt_is_a_question_that_either_key_answers(load, name, values):
    genes = SCALES["logs"].set_axis(NAMINGS["symbols"], axis=1)
    X = with_columns(genes, 50, **{name: values})
    with pytest.raises(InputError, match=rf"ignore=\[{name}\].*genes=\[{X.columns[0]}:"):
        load(X)
    assert list(load(X, ignore=[name]).X) == list(genes)
    answered = load(X, genes=f"{X.columns[0]}:{X.columns[-1]}")
    assert list(answered.X) == list(X)
    assert list(read_cohort(answered, CohortOptions()).X) == list(X)


def test_genes_names_a_range_and_single_columns(load):
    X = with_columns(SCALES["logs"], 50, Ki67=CLINICAL["Ki67"]).rename(columns={"g9": "a: 9"})
    assert list(load(X, genes="g10:g99").X) == [f"g{number}" for number in range(10, 100)]
    assert {"a: 9", "Ki67"} < set(load(X, genes=["a: 9:g99", "ki67"]).X)
    assert "'g0', 'g1'" in findings(load(X, genes="g2:g119"))
    with pytest.raises(InputError, match="Unknown name in genes= 'g999'"):
        load(X, genes="g0:g999")


def test_a_mutations_status_beside_faint_counts_is_asked_about(load):
    means = np.geomspace(0.2, 300, 120)[np.random.default_rng(0).permutation(120)]
    X = pd.DataFrame(np.random.default_rng(1).poisson(means, (60, 120)), NOISE.X.index)
    X = X.set_axis(NAMINGS["symbols"], axis=1)
    assert load(X).X.shape[1] == 120
    with pytest.raises(InputError, match="genes or clinical data: KRAS"):
        load(X.assign(KRAS=NOISE.codes ^ (np.arange(60) < 9)))
