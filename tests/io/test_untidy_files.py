import gzip

import numpy as np
import pandas as pd
import pytest
from support import findings, refusal, simulated, write_cohort

from genevote import Cohort, InputError, load_cohort

CLEAN = "sample,type,A1,B2,C3\n007,bénin,1.5,2.25,1003\nNA,malin,4.5,5,6.125\ns3,malin,0.5,,-9\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="données.csv", **keys):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_cohort(tmp_path / name, **{"label": "type", **keys})

    return read


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1003", "1.003"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My study, exported today\n\n" + CLEAN,
        "My study,,,,\n,,,,\n" + CLEAN + ",,,,\n",
        "# made by a script\n" + CLEAN + "# end\n",
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("sample,type", " SAMPLE, Type "),
        CLEAN.replace("1003", '"1,003"').replace("-9", "−9").replace(",,", ",N/A,"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("s3,malin", "s3,malin ") + "Total,,6.5,7.25,1000\n",
    ],
)
def test_an_untidy_file_gives_the_clean_cohort(read, content):
    cohort = read(content)
    assert cohort.y.to_dict() == {"007": "bénin", "NA": "malin", "s3": "malin"}
    assert cohort.X.columns.tolist() == ["A1", "B2", "C3"]
    np.testing.assert_equal(cohort.raw, [[1.5, 2.25, 1003], [4.5, 5, 6.125], [0.5, np.nan, -9]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "It is empty"),
        ("t.csv", b"\n\n", "It is empty"),
        ("t.csv", b"sample,type,A1\n", "no rows of data"),
        ("t.csv", bytes(range(256)), "is binary"),
        ("t.csv", CLEAN.encode("cp1252"), "encoding=cp1252"),
        ("t.csv", CLEAN[:-6].encode(), "may be cut off"),
        ("t.csv.gz", gzip.compress(CLEAN.encode())[:-12], "damaged or cut off"),
        ("t.gct", b"#1.2\n3\t1\nName\tDescription\ts\ng\td\t1\n", "announces 3 genes but holds 1"),
        ("t.gct", b"#1.2\n300000\t5\n", "too large"),
        ("t.csv", b"g," * 260_000 + b"\n" + b"1," * 260_000, "too large"),
        *[(f"t.{kind}", b"rubbish", "cannot be read") for kind in ("xlsx", "parquet", "h5ad")],
        ("t.arff", b"rubbish", "not an ARFF file"),
        ("t.csv", CLEAN.replace("4.5", "-Inf").encode(), "Gene 'A1' is infinite in sample 'NA'"),
        ("t.csv", CLEAN.replace("4.5", "low").encode(), "row 'NA', column 'A1' is 'low'"),
        ("t.csv", CLEAN.replace("bénin", "malin").encode(), "one class"),
        ("t.csv", b"sample;type;A1\na;x;1,234\nb;y;12\n", "decimal=point or decimal=comma"),
        ("t.csv", b"sample,type,type,A1\na,x,y,1\n", "2 columns or rows are named 'type'"),
        ("t.csv", b"x,a,b\nc,1,2\nd,3,4\n", "layout=samples_in_rows or layout=genes_in_rows"),
        ("t.csv", b"1.5,2.5,0\n3.5,4.5,1\n", "Add a header row"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("command", ["check", "run"])
def test_a_bad_file_gets_one_message(tmp_path, command, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in refusal(command, f"dataset={tmp_path / name}", "label=type")


def test_the_keys_that_the_messages_name_settle_it(read):
    assert read(CLEAN.encode("utf-16"), encoding="utf-16").classes == ["bénin", "malin"]
    unclear = "sample;type;A1\na;x;1,234\nb;y;12\n"
    assert read(unclear, decimal="comma").X["A1"].tolist() == [1.234, 12]
    assert read(unclear, decimal="point").X["A1"].tolist() == [1234, 12]
    assert list(read("x,a,b\nc,1,2\nd,3,4\n", label=None, layout="genes_in_rows").X) == ["c", "d"]
    assert list(read(CLEAN.replace("4.5", "low"), ignore=["A1"]).X) == ["B2", "C3"]


def test_numeric_notes_never_become_genes(tmp_path):
    cohort, numbers = simulated(), np.arange(40)
    notes = {"mrn": 5000 - 7 * numbers, "fam": numbers // 2, "age_at_diagnosis": numbers + 0.5}
    path = write_cohort(
        cohort, tmp_path / "t.csv", **notes, lot=numbers % 3 + 0.5, PatientID=numbers
    )
    read = load_cohort(path, label="type", group="fam", batch="lot")
    assert list(read.X) == list(cohort.X)
    assert read.groups.nunique() == 20


def test_numeric_gene_ids_and_counter_summaries(read):
    counts = "Geneid,Length,s1,s2\n7157,900,5,6\n672,800,0,1\n__no_feature,0,9,9\ntype,,a,b\n"
    assert read(counts).X.to_dict("list") == {"7157": [5, 6], "672": [0, 1]}


@pytest.fixture
def with_sheet(tmp_path):
    cohort = simulated()
    cohort.X.T.to_csv(tmp_path / "t.csv")

    def load(sheet, **keys):
        sheet.to_csv(tmp_path / "s.csv")
        return load_cohort(tmp_path / "t.csv", sheet=tmp_path / "s.csv", **keys)

    return cohort.y.rename("type"), load


def test_a_shuffled_sheet_gives_the_same_cohort(with_sheet):
    y, load = with_sheet
    assert load(y.sample(frac=1, random_state=0).rename(str.upper)).digest == load(y).digest
    assert load(y).y.tolist() == y.tolist()


def test_a_sheet_that_lacks_samples_names_them(with_sheet):
    y, load = with_sheet
    cohort = load(y.drop(["s3", "s7"]))
    assert "lacks 2 of the 40 samples: s3, s7" in findings(cohort)
    assert len(cohort.X) == 38


def test_a_sheet_is_joined_by_position_only_on_request(with_sheet):
    y, load = with_sheet
    renamed = y.rename(lambda sample: f"other {sample}")
    with pytest.raises(InputError, match="join=position"):
        load(renamed, layout="genes_in_rows")
    assert load(renamed, layout="genes_in_rows", join="position", label="type").labels == y.tolist()
    with pytest.raises(InputError, match="different rows for the sample 's0'"):
        load(pd.concat([y, pd.Series({"s0": "other"}, name="type")]))


def test_ids_that_aligners_and_r_have_changed_still_match(with_sheet):
    y, load = with_sheet
    assert load(y[::-1].rename("bam/{}.sorted.bam".format)).labels == y.tolist()


def test_clinical_columns_beside_counts_are_no_genes(tmp_path):
    cohort, numbers = simulated(), np.arange(40)
    counts = Cohort((2**cohort.X).round(), cohort.y)
    notes = {"days_to_death": numbers**2, "PSA": numbers / 7, "Lymph nodes": numbers % 5}
    read = load_cohort(write_cohort(counts, tmp_path / "t.csv", **notes), label="type")
    assert list(read.X) == list(cohort.X)
    assert read.transform == "log_cpm"


def test_a_sheet_column_named_after_a_gene_leaves_that_gene_in(with_sheet):
    y, load = with_sheet
    assert "g7" in load(y.to_frame().assign(g7="mutated"), label="type").X
