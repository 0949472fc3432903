import bz2
import gzip
import io
import tarfile
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import findings, quick_keys, simulated, write_cohort

import genevote as gv
from genevote.cohort.gene_names import find_genes

COHORT = simulated(12, 30)
X, Y = COHORT.X.round(3), COHORT.y
GSM = [f"GSM{100 + n}" for n in range(12)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(content, name="t.txt", **keys):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return gv.load_cohort(name, **keys)


def joined(samples, sheet, name="sheet.tsv", **keys):
    pd.DataFrame(sheet)[::-1].to_csv(name, sep="\t", index=False)
    return load(X.set_axis(samples).T.to_csv(index_label="gene"), sheet=name, **keys)


def test_a_full_gds_file():
    lines = ["^DATABASE = Geo", "^DATASET = GDS1"]
    subsets = [("disease state", c, np.array(GSM)[c == Y]) for c in COHORT.classes]
    subsets += [("individual", f"p{n}", GSM[2 * n : 2 * n + 2]) for n in range(6)]
    for kind, name, members in subsets:
        lines += ["^SUBSET = GDS1_1", f"!subset_description = {name}"]
        lines += [f"!subset_sample_id = {','.join(members)}", f"!subset_type = {kind}"]
    table = X.set_axis(GSM).T.assign(**{"Gene title": '"A title', "Gene ID": 7, "GO:Function": ""})
    table.insert(0, "IDENTIFIER", "TP53")
    body = table.to_csv(sep="\t", index_label="ID_REF", quotechar="'").replace("\t\n", "\n")
    text = "\n".join([*lines, "!dataset_table_begin", body, "!dataset_table_end"])
    cohort = load(gzip.compress(text.encode()), "GDS1_full.soft.gz", label="disease state")
    assert_array_equal(cohort.raw, X)
    assert (cohort.labels, cohort.groups.nunique()) == (COHORT.labels, 6)
    assert cohort.annotation.loc["g0"].tolist() == ["TP53", '"A title']
    with pytest.raises(gv.InputError, match="cut off before the line !dataset_table_end"):
        load(text.removesuffix("!dataset_table_end"))


@pytest.mark.parametrize("name", ["T{}", "GSM{gsm}", "GSM{gsm}_x.counts", "lib{}", "SRX{}", "s_{}"])
def test_a_series_matrix_is_the_sheet_of_its_supplement(name):
    lines = [
        ("title", "T{}"),
        ("geo_accession", "GSM{gsm}"),
        ("characteristics_ch1", "tissue: {label}"),
        ("description", "Library name: lib{}"),
        ("description", "s-{}"),
        ("relation", "SRA: https://example.org/sra?term=SRX{}"),
    ]
    rows = [
        [f"!Sample_{key}", *(f'"{form.format(n, gsm=100 + n, label=y)}"' for n, y in enumerate(Y))]
        for key, form in lines
    ]
    end = "\n!series_matrix_table_begin\n!series_matrix_table_end\n"
    Path("s.txt").write_text('!Series_title\t"x"\n' + "\n".join(map("\t".join, rows)) + end)
    samples = [name.format(n, gsm=100 + n) for n in range(12)]
    cohort = load(
        X.set_axis(samples)[::-1].T.to_csv(index_label="gene"), sheet="s.txt", label="tissue"
    )
    assert cohort.y[samples].tolist() == COHORT.labels


@pytest.mark.parametrize(
    "header",
    [
        "{genes}\td\tid\tk\n{c}\tclass_0 class_1\tstring\tc\n{none}\tclass \tmeta\tignore\n",
        "{genes}\td\tid\tk\n{none}\t\t\t\n{none}\tclass\tm\ti\n",
        "{genes}\tcD#d\tmS#id\tiC#k\n",
    ],
)
def test_an_orange_table(header):
    header = header.format(genes="\t".join(X), c="\t".join(["continuous"] * 30), none="\t" * 29)
    values = X.mask(X.iat[0, 0] == X)
    body = values.assign(d=Y, id=X.index, k=X["g0"] + 1).to_csv(
        sep="\t", header=False, index=False, na_rep="?"
    )
    cohort = load(bz2.compress((header + body).encode()), "t.tab.bz2")
    assert_array_equal(cohort.raw, values)
    assert cohort.y.to_dict() == Y.to_dict()


@pytest.mark.parametrize("labels", ["cd", "TN", ("class_0", "class_1")])
def test_a_row_of_labels_is_not_oranges_row_of_types(labels):
    y = pd.Series(np.resize(list(labels), 12), X.index, name="class")
    assert load(pd.concat([y.to_frame().T, X.T]).to_csv(), label="class").labels == y.tolist()


def test_arff_with_tabs():
    top = [f"@attribute {gene} real" for gene in X] + ["@attribute d {class_0,class_1}", "@data"]
    cohort = load(
        "\n".join(top) + "\n" + X.assign(d=Y).to_csv(sep="\t", header=False, index=False), "t.arff"
    )
    assert_array_equal(cohort.raw, X)


def test_an_h5ad_layer():
    obs, var = (pd.DataFrame(index=side.astype(object)) for side in X.axes)
    data = anndata.AnnData(obs=obs, var=var, layers={"logs": X.to_numpy()})
    data.write_h5ad("t.h5ad")
    assert_array_equal(gv.load_cohort("t.h5ad").raw, X)
    data.layers["half"] = X.to_numpy() / 2
    with pytest.raises(gv.InputError, match="Name one with layer="):
        gv.load_cohort(data)
    data.X = -X.to_numpy()
    data.raw = data.copy()
    data[:, :5].copy().write_h5ad("t.h5ad")
    assert_array_equal(gv.load_cohort("t.h5ad", layer="half").raw, X.iloc[:, :5] / 2)
    assert_array_equal(gv.load_cohort("t.h5ad", layer="raw").raw, -X)


@pytest.mark.parametrize(
    "form",
    [
        "{}Aligned.sortedByCoord.out.bam",
        "out/{}/accepted_hits.bam",
        "{}.AVG_Signal",
        "{}_S1_L001",
        "GSM7_{}.CEL.gz",
    ],
)
def test_a_name_with_an_aligners_or_scanners_additions(form):
    ids = [f"S{n}" for n in range(12)]
    cohort = joined([form.format(name) for name in ids], {"sample": ids, "type": COHORT.labels})
    assert cohort.labels == COHORT.labels


def test_a_name_is_not_taken_for_a_longer_one():
    cohort = joined(
        [f"S{n}_L1" for n in range(1, 13)], {"sample": ["S1", "S2"], "type": ["a", "b"]}
    )
    assert cohort.y.to_dict() == {"S1_L1": "a", "S2_L1": "b"}


def test_a_sample_that_the_sheet_lacks_gets_no_row_of_its_patients():
    samples = [f"P{n // 2}_{'TN'[n % 2]}_RNA" for n in range(12)]
    sheet = {"patient": ["P0", "P1", "P2"], "sample": ["P0_T", "P1_N", "P2_M"], "type": list("aba")}
    assert joined(samples, sheet, label="type").y.to_dict() == {"P0_T_RNA": "a", "P1_N_RNA": "b"}


def test_one_of_a_samples_measures_is_taken():
    columns = {f"{s}_{m}": X.loc[s] * k for s in X.index for m, k in [("FPKM", 2), ("count", 1)]}
    content = pd.DataFrame(columns).to_csv(index_label="gene")
    assert_array_equal(load(content).raw, X)
    assert_array_equal(load(content, layer="FPKM").raw, 2 * X)
    illumina = content.replace("_FPKM", ".BEAD_STDERR").replace("_count", ".AVG_Signal")
    assert_array_equal(load(illumina).raw, X)
    names = pd.MultiIndex.from_product([X.index, ["scaled_estimate", "raw_count"]])
    firehose = pd.DataFrame(columns).set_axis(names.rename(["Hybridization REF", "gene"]), axis=1)
    cohort = load(firehose.to_csv(sep="\t"), layout="genes_in_rows")
    assert cohort.X.to_dict() == X.to_dict()


PATIENTS = [f"TCGA-AB-{1000 + n // 2}" for n in range(12)]
BARCODES = [f"{patient}-{['01', '11'][n % 2]}A-11R-A144-07" for n, patient in enumerate(PATIENTS)]


@pytest.mark.parametrize(("in_matrix", "in_sheet"), [(28, 16), (28, 15), (15, 16), (15, 28)])
def test_barcodes_of_different_lengths(in_matrix, in_sheet):
    samples = [barcode[:in_matrix].replace("-", ".") for barcode in BARCODES]
    sheet = {"patient": PATIENTS, "sample": [b[:in_sheet] for b in BARCODES], "type": COHORT.labels}
    assert joined(samples, sheet, label="type").labels == COHORT.labels
    tumours = {name: cells[::2] for name, cells in sheet.items()}
    assert joined(samples, tumours, label="type").sample_ids == samples[::2]


def test_a_sheet_of_patients_reaches_each_of_their_samples():
    kinds = list("aabbbbaaaabb")
    twice = {"case_submitter_id": PATIENTS, "kind": kinds, "treatment": ["drug", "rays"] * 6}
    cohort = joined(BARCODES, twice, label="kind")
    assert (cohort.labels, cohort.groups.nunique()) == (kinds, 6)
    assert "6 samples are normal tissue" in findings(cohort)
    with pytest.raises(gv.InputError, match="different values of 'treatment'"):
        joined(BARCODES, twice, label="treatment")

    sheet = {"id": [f"K{n}" for n in range(6)], "kind": kinds[::2]}
    cohort = joined([f"K{n // 2}_{'xy'[n % 2]}" for n in range(12)], sheet)
    assert (cohort.labels, cohort.groups.nunique()) == (kinds, 6)

    path = write_cohort(COHORT, "t.csv", patient=np.repeat(sheet["id"], 2))
    cohort = gv.load_cohort(path, sheet="sheet.tsv", label="kind")
    assert (cohort.y.to_dict(), cohort.groups.nunique()) == (
        dict(zip(X.index, kinds, strict=True)),
        6,
    )

    links = pd.DataFrame({"PATIENT_ID": np.repeat(sheet["id"], 2), "SAMPLE_ID": X.index})
    links.to_csv("data_clinical_sample.txt", sep="\t", index=False)
    cohort = joined(
        X.index, {"PATIENT_ID": sheet["id"], "kind": sheet["kind"]}, "data_clinical_patient.txt"
    )
    assert (cohort.labels, cohort.groups.nunique()) == (kinds, 6)


def test_samples_without_values_are_left_out_and_counted():
    listed = gv.Cohort(X.drop(["s2", "s5"]).reindex(X.index), Y)
    cohort = gv.load_cohort(write_cohort(listed, "t.csv", **{"OS.time": range(12)}), label="type")
    assert cohort.y.to_dict() == Y.drop(["s2", "s5"]).to_dict()
    assert "having no values (2): s2, s5" in findings(cohort)


def test_names_that_r_has_rewritten_are_found():
    assert find_genes(["HLA-A", "1007_s_at"], ["X1007_s_at", "B", "HLA.A"]).tolist() == [2, 0]
    assert find_genes(["HLA.A", "X1007_s_at"], ["HLA-A", "1007_s_at"]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("#C = described, at length\n" * 50 + "ID\tGB_ACC\tGene Symbol\n", "{}\tx\tTP53\n"),
        ("#id\tgene\tchrom\n", "{}\tTP53\tchr1\n"),
        (
            "ID\tgene_assignment\tstrand\n",
            "{}\tNM_1 // TP53 // a // 17 /// NM_2 // TP53 // a // 17\t+\n",
        ),
    ],
    ids=["GEO", "Xena", "Affymetrix"],
)
def test_a_platforms_table_gives_symbols(top, row):
    Path("platform").write_text(top + "".join(map(row.format, X)))
    cohort = gv.load_cohort(write_cohort(COHORT, "t.csv"), label="type", annotation="platform")
    assert set(cohort.annotation["symbol"]) == {"TP53"}


def cycles():
    """More of g3 to g5 in class_1. g3 is too faint to detect in the other, and g9 in most."""
    cohort = simulated(30, 25, shift=3)
    ct = (36 - cohort.X).round(2)
    written = ct.astype(object)
    written.loc[cohort.y == "class_0", "g3"] = "Undetermined"
    written.iloc[3:, 9] = "UNDETERMINED"
    return ct, written.assign(type=cohort.y)


@pytest.mark.parametrize("by_genes", [False, True])
def test_a_lower_ct_is_more_and_undetermined_is_least(by_genes):
    ct, written = cycles()
    cohort = load((written.T if by_genes else written).to_csv(), label="type")
    is_number = written[ct.columns] == ct
    assert_allclose(cohort.raw, -ct.where(is_number, 40.5))
    assert cohort.transform == "none"
    assert not any(finding.stops_a_run for finding in cohort.findings)
    assert_allclose(gv.load_cohort(cohort.X.assign(type=cohort.y), label="type").raw, cohort.raw)
    assert_allclose(gv.load_cohort(written, label="type", ct=False).raw, -cohort.raw)


def test_new_cts_are_read_as_the_training_ones_were():
    _, written = cycles()
    written = written.drop(columns="g3")
    cohort = gv.load_cohort(written, label="type")
    for arm in gv.compare(cohort, arms=["auto", "portable"], **quick_keys()).arms.values():
        expected = arm.model.predict(cohort.X)
        for row in (0, 20):  # without an Undetermined, and with one
            written[row : row + 1].drop(columns="type").to_csv("one.csv")
            with pytest.warns(UserWarning, match="taken for Ct"):
                calls = gv.predict(arm.model, "one.csv")
            pd.testing.assert_frame_equal(calls, expected[row : row + 1], check_names=False)


def test_undetermined_is_a_class_among_labels_and_an_error_among_logs():
    ct, written = cycles()
    labelled = ct.assign(type=written["type"].replace("class_0", "Undetermined"))
    assert load(labelled.to_csv(), label="type").classes == ["Undetermined", "class_1"]
    logs = X.astype(object).mask(X.iat[0, 0] == X, "Undetermined")
    with pytest.raises(gv.InputError, match="'Undetermined', not a number"):
        load(logs.assign(type=Y).to_csv(), label="type")


def tar():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return packed.getvalue()


def workbook(rows):
    pd.DataFrame(rows).to_excel(packed := io.BytesIO(), header=False, index=False)
    return packed.getvalue()


LANES = [["Lane ID", "", 1], ["FOV Count", "", 555], ["Binding Density", "", 0.4]]
LONG = X.stack().rename_axis(["sample", "gene"]).rename("value").to_csv()


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("t.txt", "* Block Type = 96\n[Results]\nWell\tCT\n1\t20\n", "qPCR instrument's export"),
        ("t.csv", ",Well,Target,Sample,Cq\n,A01,TP53,s1,21.5\n", "qPCR instrument's export"),
        ("t.csv", LONG, "long table"),
        ("t.xlsx", workbook(LANES), "collector workbook"),
        ("t.soft", "^DATABASE = Geo\n^SERIES = GSE1\n^PLATFORM = GPL1\n", "family SOFT"),
        ("t.annot", "^Annotation\n!Annotation_date = x\n", "Give it as annotation="),
        ("t.tar.gz", tar(), "tar archive"),
        ("t.CEL", b"\x40\0\0\0\4\0\0\0", "Affymetrix scan"),
        ("t.loom", b"\x89HDF\r\n\x1a\n\0", "HDF5 file"),
        ("t.txt", gzip.compress(b"a,b"), "compressed with gzip"),
        ("t.rds", "<!DOCTYPE html><html>", "web page"),
        ("t.xls", X.to_csv(sep="\t"), "end its name in .txt"),
        ("t.dat", bytes(range(256)), "no kind that genevote reads"),
        ("t.csv", "sample,A1,B2\ns1,1\ns2,1,2\ns3,3,4\n", "cells that it lacks"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named_and_not_called_damaged(name, content, kind):
    with pytest.raises(gv.InputError, match=kind) as refusal:
        load(content, name)
    assert not [
        words for words in ("cut off", "damaged", "encoding=") if words in str(refusal.value)
    ]


@pytest.mark.filterwarnings("ignore:The values are")
@pytest.mark.parametrize("negated", [None, False])
def test_a_model_of_cts_takes_them_with_either_sign(negated):
    ct, written = cycles()
    cohort = gv.load_cohort(ct.assign(type=written["type"]), label="type", ct=negated)
    for arm in gv.compare(cohort, arms=["auto", "portable"], **quick_keys()).arms.values():
        expected = arm.model.predict(cohort.X)
        assert (expected["predicted"] == cohort.y).mean() > 0.9
        for calls in (arm.model.predict(ct), arm.model.predict(-ct), gv.predict(arm.model, ct)):
            pd.testing.assert_frame_equal(calls, expected, check_names=False)
        assert (arm.model.adapt(ct).predict(ct)["predicted"] == cohort.y).mean() > 0.9
