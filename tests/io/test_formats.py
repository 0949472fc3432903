import gzip
import tempfile
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from genevote import load_cohort

ODD_SAMPLES = ["007", "NA", "1e5", "Zoë 2", "a,b", "None", "0.50", "x;y"]
ODD_GENES = ["NA", "0012", "HLA-A", "1007_s_at", "TP53|7157", "SET", "ID1", "MAX"]


def rows(X, y):
    return X.assign(Diagnosis=y)


def columns(X, y):
    return pd.concat([y.to_frame("Diagnosis").T, X.T.astype(object)])


def text(layout, name="t.csv", **how):
    def write(X, y, folder):
        layout(X, y).to_csv(folder / name, **how)
        return folder / name, {"label": "diagnosis"}

    return write


def with_sheet(layout, suffix):
    def write(X, y, folder):
        path = folder / f"t.{suffix}"
        {"csv": layout(X).to_csv, "parquet": layout(X).to_parquet}[suffix](path)
        y[::-1].rename("Diagnosis").to_csv(folder / "s.tsv", sep="\t", index_label="name")
        return path, {"sheet": folder / "s.tsv"}

    return write


def excel(layout):
    def write(X, y, folder):
        layout(X, y).to_excel(folder / "t.xlsx", startrow=2)
        return folder / "t.xlsx", {"label": "Diagnosis"}

    return write


def parquet(X, y, folder):
    rows(X, y).to_parquet(folder / "t.parquet")
    return folder / "t.parquet", {"label": "Diagnosis"}


def gct_12(X, y, folder):
    table = X.T.reset_index(names="Name")
    table.insert(1, "Description", 5)
    body = table.to_csv(sep="\t", index=False)
    (folder / "t.gct").write_text(f"#1.2\n{X.shape[1]}\t{len(X)}\n{body}")
    codes = " ".join(str(int(label == "sain")) for label in y)
    (folder / "t.cls").write_text(f"{len(y)} 2 1\n# tumeur_é sain\n{codes}\n")
    return folder / "t.gct", {"sheet": folder / "t.cls", "cls": "genepattern"}


def gct_13(X, y, folder):
    table = columns(X, y)
    table.insert(0, "rank", range(len(table)))
    body = table.to_csv(sep="\t", index_label="id")
    (folder / "t.gct").write_text(f"#1.3\n{X.shape[1]}\t{len(X)}\t1\t1\n{body}")
    return folder / "t.gct", {"label": "Diagnosis"}


def series_matrix(X, y, folder):
    # The characteristics change lines from sample to sample, as they do in GEO.
    cells = [[f'"diagnosis: {label}"', '"age: 5"'][:: (-1) ** i] for i, label in enumerate(y)]
    notes = ["\t".join(["!Sample_characteristics_ch1", *line]) for line in zip(*cells, strict=True)]
    table = X.T.to_csv(sep="\t", index_label="ID_REF", na_rep="null")
    lines = [
        '!Series_title\t"x"',
        *notes,
        "!series_matrix_table_begin",
        table,
        "!series_matrix_table_end",
    ]
    (folder / "t.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    return folder / "t.txt.gz", {"label": "diagnosis"}


def arff(X, y, folder):
    lines = ["% note", "@relation r", "@attribute sample string"]
    lines += [f"@attribute '{gene}' real" for gene in X] + ["@attribute d {sain,tumeur_é}", "@data"]
    body = rows(X, y).to_csv(header=False, na_rep="?", quotechar="'")
    (folder / "t.arff").write_text("\n".join([*lines, body]))
    return folder / "t.arff", {}


def h5ad(X, y, folder):
    obs = pd.DataFrame({"Diagnosis": y.astype(object), "depth": 3}).set_axis(X.index.astype(object))
    var = pd.DataFrame(index=X.columns.astype(object))
    anndata.AnnData(sparse.csr_matrix(X.to_numpy()), obs, var).write_h5ad(folder / "t.h5ad")
    return folder / "t.h5ad", {"label": "Diagnosis"}


WRITERS = {
    **{
        f"{layout.__name__} {sep!r}": text(layout, sep=sep)
        for layout in (rows, columns)
        for sep in ",\t;"
    },
    "spaces from R": text(rows, "t.txt", sep=" ", index_label=False, na_rep="NA"),
    "gzip": text(columns, "t.tsv.gz", sep="\t"),
    "decimal commas": text(rows, sep=";", decimal=","),
    "sheet, samples in rows": with_sheet(lambda X: X, "csv"),
    "sheet, genes in rows": with_sheet(lambda X: X.T, "csv"),
    "sheet, parquet": with_sheet(lambda X: X.T, "parquet"),
    "xlsx, samples in rows": excel(rows),
    "xlsx, genes in rows": excel(columns),
    **{write.__name__: write for write in (parquet, gct_12, gct_13, series_matrix, arff, h5ad)},
}


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=8)
@given(seed=st.integers(0, 9999), n_samples=st.integers(4, 20), n_genes=st.integers(4, 30))
def test_a_random_cohort_reads_back_equal(kind, seed, n_samples, n_genes):
    rng = np.random.default_rng(seed)
    samples = rng.permutation(ODD_SAMPLES + [f"S{i}" for i in range(20)])[:n_samples].tolist()
    genes = rng.permutation(ODD_GENES + [f"G{i}" for i in range(30)])[:n_genes].tolist()
    values = rng.normal(0, 10.0 ** rng.integers(-6, 6), (n_samples, n_genes))
    values[rng.integers(n_samples), rng.integers(n_genes)] = np.nan
    X = pd.DataFrame(values, samples, genes)
    y = pd.Series(rng.permutation(np.resize(["sain", "tumeur_é"], n_samples)), samples)
    with tempfile.TemporaryDirectory(prefix="données ") as folder:
        path, keys = WRITERS[kind](X, y, Path(folder))
        cohort = load_cohort(path, **keys)
    assert cohort.X.index.tolist() == samples
    assert cohort.X.columns.tolist() == genes
    assert cohort.y.tolist() == y.tolist()
    assert_allclose(cohort.X, values, rtol=1e-14)
