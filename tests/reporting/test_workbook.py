import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from openpyxl import load_workbook
from support import QUICK, laboratory, quick_keys, refusal, simulated, succeeds, write_cohort

import genevote as gv
from genevote.reporting.workbook.sheets import write_workbook

NAMES = {"g0": "=1+1", "g1": "g*", "g2": "1234", "g3": '@a"b', "g4": "ENSG00000091831.2"}


def named(cohort):
    y = cohort.y.replace({"pos": "=HYPERLINK(1)", "neg": "-2+3"})
    return replace(cohort, X=cohort.X.rename(columns=NAMES), y=y)


def cases():
    """Each model with new samples."""
    keys = quick_keys(arms=["auto", "portable"], include=list(NAMES.values()))
    logs = gv.compare(named(laboratory([20, 20])), **keys, sensitivity=0.8, prevalence=0.1).arms
    counts, new = named(laboratory([20, 20], "counts")), named(laboratory([6, 6], "counts", 1)).X
    total = quick_keys(arms=["auto"], transform="log_cpm")
    three = gv.compare(simulated(45, n_classes=3), **quick_keys(arms=["auto"]))
    yield three.challenger.model, simulated(12, n_classes=3, seed=1).X
    yield logs["auto"].model, named(laboratory([6, 6], seed=1)).X
    yield logs["portable"].model, new
    yield gv.compare(counts, **keys).challenger.model, new
    yield gv.compare(counts, **total).challenger.model, new
    cycles = laboratory([20, 20])
    cycles = replace(cycles, X=cycles.X - 36)  # as a table of Cts is once it is read
    yield (
        gv.compare(cycles, **total | {"transform": "none"}).challenger.model,
        36 - laboratory([6, 6], seed=1).X,
    )
    for arm in logs.values():
        lacking = arm.model.panel[-1]
        yield arm.model.adapt(counts.X.drop(columns=lacking)), new


def spoiled(model, X):
    X = X.astype(float)
    X.loc[X.index[0], model.panel[1]] = np.nan
    X.loc[X.index[1], model.panel[: 2 * len(model.panel) // 3]] = np.nan
    X.iloc[2] = np.log2(1 + X.iloc[2]) if X.max().max() > 50 else 2 ** X.iloc[2]
    X.iloc[3] = 0
    X.iloc[4] *= 1.01
    return X


def paste(path, X):
    """In another order, with genes that the model does not use, and an id of digits as a number."""
    book = load_workbook(path)
    sheet = book["Samples"]
    sheet.delete_rows(1, sheet.max_row)
    sheet.append(["id", *X.index])
    for gene, values in X.T[::-1].iterrows():
        sheet.append([int(gene) if gene.isdigit() else gene, *values.replace(np.nan, None)])
        if not gene.isdigit():
            sheet.cell(sheet.max_row, 1).data_type = "s"
    book.save(path)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_recalculated_formulas_give_the_models_calls(tmp_path):
    expected = {}
    for number, (model, X) in enumerate(cases()):
        path, X = tmp_path / f"{number}.xlsx", spoiled(model, X)
        write_workbook(model, {"Model": "=2+2"}, [], path)
        paste(path, X)
        expected[path.name] = model, model.predict(X)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *expected], cwd=tmp_path, check=True, capture_output=True)

    for name, (model, calls) in expected.items():
        book = pd.read_excel(tmp_path / "out" / name, None)
        found = book["Calls"][:12].set_index("sample")
        assert found["call"].fillna("").tolist() == calls["predicted"].fillna("").tolist(), name
        assert_allclose(found.filter(like="p_").astype(float), calls.filter(like="p_"), atol=1e-9)
        assert 8 <= calls["predicted"].notna().sum() <= 10
        assert found["warning"].iloc[1].startswith("no call")
        assert book["Genes"]["gene"].astype(str)[: len(model.panel)].tolist() == model.panel
        assert book["About"].iloc[0, 1] == "=2+2"


@pytest.mark.usefixtures("blank_reports")
def test_export_has_the_evidence_and_spares_a_workbook_in_use(workspace):
    write_cohort(named(laboratory([20, 20])), "a.csv")
    other = named(laboratory([20, 20], seed=1))
    write_cohort(replace(other, y=other.y.iloc[::-1].set_axis(other.y.index)), "b.csv")
    keys = ["label=type", "arms=[auto,pcc_paper]", "include=ESR1", "name=m", *QUICK]
    succeeds("run", "dataset=a.csv", *keys)
    succeeds("validate", "model=m", "dataset=b.csv", "label=type")
    assert "Wrote m-1.xlsx" in succeeds("export", "model=m")
    book = pd.read_excel(gv.export("m"), None, dtype=str)
    assert book["Genes"].iloc[0].tolist() == [
        *(
            "ENSG00000091831.2",
            "ESR1",
            "ENSG00000091831",
            "2099",
            "panel",
            "higher in =HYPERLINK(1)",
        )
    ]
    _, cross_validation, validation = book["Evidence"].columns
    assert book["Evidence"][cross_validation][0].startswith("100.0 (")
    assert "b.csv" in validation and "FAILED" in validation

    paste("m-1.xlsx", other.X[:1])
    assert "would overwrite" in refusal("export", "model=m")
    assert "of another kind" in refusal("export", "model=m/2")
    assert "must end in .xlsx" in refusal("export", "model=m", "output=a.csv")
