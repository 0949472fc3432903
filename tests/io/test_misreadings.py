"""Files that could be read as something else than they are."""

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from support import simulated, write_cohort

from genevote import InputError, load_cohort

COHORT = simulated(12, 30)
COUNTS = (2**COHORT.X).round().astype(int)
SYMBOLS = "TP53 MYC EGFR KRAS ESR1 ERBB2 PTEN BRCA1 CDH1 VIM".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    with open(name, "w") as file:  # noqa: PTH123
        file.write(text)
    return name


@pytest.mark.parametrize(
    "text",
    [
        COHORT.X.T.to_csv(header=False, index=False, sep=" ", float_format="%.7e"),
        COHORT.X.T.to_csv(header=False, float_format="%.3E"),
        COUNTS.T.to_csv(header=False, sep="\t"),
        COUNTS.T[:10].set_axis(SYMBOLS).to_csv(header=False),
        COUNTS.assign(type=COHORT.y).to_csv(header=False),
        COUNTS.to_csv(header=False, index=False),
    ],
    ids=range(6),
)
def test_a_table_without_a_header_is_refused(text):
    with pytest.raises(InputError, match="Add a header row"):
        load_cohort(written("t.txt", text), layout="genes_in_rows")


@pytest.mark.parametrize("corner", ["", "gene", "ID_REF"])
def test_numbers_can_be_sample_ids(corner):
    ids = [907, 12, 55, 3, 1200, 77, 8, 410, 31, 64, 2, 19]
    COUNTS.set_axis(ids).T.to_csv("t.csv", index_label=corner)
    assert load_cohort("t.csv", layout="genes_in_rows").X.index.tolist() == list(map(str, ids))


@pytest.mark.parametrize("evidence", ["symbols", "barcodes"])
def test_the_ids_outweigh_a_corner_that_says_sample(evidence):
    X = COHORT.X.iloc[:, :10]
    if evidence == "symbols":
        X = X.set_axis(SYMBOLS, axis=1)
    else:
        X = X.set_axis([f"TCGA-AB-{1000 + number}-01" for number in range(12)])
    X.T.to_csv("t.tsv", sep="\t", index_label="sample")
    assert load_cohort("t.tsv").X.shape == (12, 10)


def test_counters_are_no_genes_with_samples_in_rows():
    COUNTS.assign(**{"__no_feature": 9000, "N_unmapped": 70}).to_csv("t.csv", index_label="sample")
    assert list(load_cohort("t.csv").X) == list(COUNTS)


@pytest.mark.parametrize("name", ["Total", "SUM", "Mean"])
@pytest.mark.parametrize("transposed", [False, True])
def test_a_summary_goes_and_a_sample_of_that_name_stays(name, transposed):
    def samples(X):
        (X.T if transposed else X).to_csv("t.csv", index_label="gene" if transposed else "sample")
        return load_cohort("t.csv").X.index.tolist()

    summary = COHORT.X.agg(["mean" if name == "Mean" else "sum"]).set_axis([name]).round(2)
    assert name not in samples(pd.concat([COHORT.X, summary]))
    assert samples(COHORT.X.rename({"s11": name}))[-1] == name
    assert samples(COHORT.X[:1].rename({"s0": name})) == [name]


@pytest.mark.parametrize("text", ["Not Available", "not_stated", "[Not Done]", "N.A.", "'--"])
def test_words_for_no_label_are_no_class(text):
    y = COHORT.y.map({"class_0": "+", "class_1": "-"}).mask(np.arange(12) < 2, text)
    COHORT.X.assign(type=y).to_csv("t.csv", index_label="sample")
    cohort = load_cohort("t.csv", label="type")
    assert (cohort.classes, len(cohort.X)) == (["+", "-"], 10)


def series_matrix(*lines):
    notes = [
        "\t".join([f"!Sample_characteristics_ch{channel}", *(f'"{cell}"' for cell in cells * 6)])
        for channel, *cells in lines
    ]
    table = COHORT.X.T.to_csv(sep="\t", index_label="ID_REF")
    parts = [*notes, "!series_matrix_table_begin", table, "!series_matrix_table_end"]
    return written("series_matrix.txt", "\n".join(parts))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("ab", "ba", "ab"), ("ab", "rr", "ab"), ("rr", "ab", "ab")],
)
def test_the_label_is_the_channel_with_the_samples(first, second, expected):
    lines = [(n, *(f"tissue: {cell}" for cell in c)) for n, c in ((1, first), (2, second))]
    cohort = load_cohort(series_matrix(*lines), label="tissue")
    assert cohort.labels == list(expected) * 6
    assert cohort.notes["tissue_ch2"].tolist() == list(second) * 6


def test_a_repeated_characteristic_keeps_both_values():
    path = series_matrix((1, "dose: drug", "dose: placebo"), (1, "dose: 6h", "dose: 6h"))
    assert load_cohort(path, label="dose").classes == ["drug; 6h", "placebo; 6h"]
    assert load_cohort(path, label="dose_1").classes == ["drug", "placebo"]


def test_a_comment_ends_an_arff_line_but_not_a_quoted_name():
    text = "@attribute 'a%' real % x\n@attribute k {p,'5% q'}\n@data\n1,p % seen\n2,'5% q'%\n3,p"
    cohort = load_cohort(written("t.arff", text))
    assert (list(cohort.X), cohort.labels) == (["a%"], ["p", "5% q", "p"])


def test_a_hidden_worksheet_is_read_only_by_name():
    table = COHORT.X.assign(type=COHORT.y)
    with pd.ExcelWriter("t.xlsx") as writer:
        table[:8].to_excel(writer, sheet_name="final")
        table.to_excel(writer, sheet_name="draft")
    workbook = load_workbook("t.xlsx")
    workbook["draft"].sheet_state = "hidden"
    workbook.save("t.xlsx")
    assert len(load_cohort("t.xlsx", label="type").X) == 8
    assert len(load_cohort("t.xlsx", label="type", worksheet="draft").X) == 12


@pytest.mark.parametrize("codes", ["1 0", "2 1"])
def test_a_cls_file_with_two_readings_needs_a_key(codes):
    COHORT.X.to_csv("t.csv", index_label="sample")
    sheet = written("t.cls", f"12 2 1\n# tumor normal\n{' '.join([codes] * 6)}")
    with pytest.raises(InputError, match="cls=gsea if the first sample is 'tumor'"):
        load_cohort("t.csv", sheet=sheet)
    assert load_cohort("t.csv", sheet=sheet, cls="gsea").labels[0] == "tumor"
    assert load_cohort("t.csv", sheet=sheet, cls="genepattern").labels[0] == "normal"


def test_a_join_by_position_is_refused_where_the_ids_show_another_order():
    COHORT.X.to_csv("t.csv", index_label="sample")
    COHORT.y[::-1].rename("type").to_csv("s.csv", index_label="name")
    with pytest.raises(InputError, match="same ids in another order"):
        load_cohort("t.csv", sheet="s.csv", label="type", join="position")
    COHORT.y.rename("type").to_csv("s.csv", index_label="name")
    assert (
        load_cohort("t.csv", sheet="s.csv", join="position", label="type").labels == COHORT.labels
    )


@pytest.mark.parametrize("group", [None, "PATIENT_ID"])
def test_cbioportals_header_is_below_its_comment_rows(group):
    write_cohort(COHORT, "t.csv")
    rows = [f"P{n // 2}\ts{n}\t{'ab'[n % 2]}" for n in range(12)]
    above = ["#Patient\tSample\tSubtype", "#Id\tId\tKind", "#STRING\tSTRING\tSTRING", "#1\t1\t1"]
    sheet = written("s.txt", "\n".join([*above, "PATIENT_ID\tSAMPLE_ID\tSUBTYPE", *rows]))
    cohort = load_cohort("t.csv", sheet=sheet, label="subtype", group=group)
    assert (cohort.groups.name, cohort.groups.nunique()) == ("PATIENT_ID", 6)
    lone = written("s.txt", "\n".join(["#patient\tsample\tsubtype", *rows]))
    assert load_cohort("t.csv", sheet=lone, label="subtype").labels == ["a", "b"] * 6


def test_a_nul_character_does_not_shift_the_cells_after_it():
    COHORT.X.assign(note=["a\0b", *"cdefghijklm"], type=COHORT.y).to_parquet("t.parquet")
    with pytest.raises(InputError, match="NUL character"):
        load_cohort("t.parquet", label="type")
