import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support import findings, laboratory, quick_keys

import genevote as gv
from genevote.config.compose import compose_runs

COHORT = laboratory([8, 8], "counts")
X = COHORT.X.set_axis([f"S{n}" for n in range(16)]).rename(columns=lambda g: f"ENSG{g[1:]:0>11}.2")
LABELS = dict(zip(X.index, COHORT.labels, strict=True))


def table(header, row, counts, top="", end=""):
    rows = "".join(row.format(gene=gene, n=n, other=n / 7 + 1) + "\n" for gene, n in counts.items())
    return f"{header}\n{top}{rows}{end}".lstrip("\n").replace(" ", "\t")


def htseq(counts):
    return table("", "{gene} {n}", counts, end="__no_feature 900\n__too_low_aQual 0\n")


def named_htseq(counts):
    return table("", "{gene} symbol {n}", counts, end="__no_feature  900\n")


def star(counts):
    top = "N_unmapped 9 9 9\nN_multimapping 5 5 5\nN_noFeature 10 900 12\nN_ambiguous 3 1 2\n"
    return table("", "{gene} {n} 1 2", counts, top)


def gdc(counts):
    header = "gene_id gene_name gene_type unstranded stranded_first stranded_second tpm_unstranded"
    body = table(header, "{gene} A lncRNA {n} 1 2 {other}", counts, "N_unmapped   9 9 9 \n")
    return "# gene-model: GENCODE v36\n" + body


def salmon(counts):
    return table("Name Length EffectiveLength TPM NumReads", "{gene} 9 8.5 {other} {n}.000", counts)


def rsem(counts):
    header = "gene_id transcript_id(s) length effective_length expected_count TPM FPKM"
    return table(header, "{gene} T1,T2 9.00 8.50 {n}.00 {other} 3.5", counts)


def kallisto(counts):
    return table("target_id length eff_length est_counts tpm", "{gene} 9 8.5 {n} {other}", counts)


def rcc(counts, classes=("Endogenous",)):
    top = (
        "<Header>\nFileVersion,1.7\n</Header>\n\n<Sample_Attributes>\nID,7\n</Sample_Attributes>\n"
    )
    rows = "".join(f"{c},{gene},NM_1,{n}\n" for c in classes for gene, n in counts.items())
    controls = "Positive,POS_A(128),ERCC_1,9000\nNegative,NEG_A(0),ERCC_2,3\n"
    body = f"<Code_Summary>\nCodeClass,Name,Accession,Count\n{rows}{controls}</Code_Summary>\n"
    return (top + body + "<Messages>\n</Messages>\n").replace("\n", "\r\n")


FILES = {
    "{}.htseq.counts.gz": htseq,
    "{}.txt": named_htseq,
    "{}_ReadsPerGene.out.tab": star,
    "{}/ReadsPerGene.out.tab": star,
    "{}.rna_seq.augmented_star_gene_counts.tsv": gdc,
    "{}/quant.sf": salmon,
    "{}.genes.results": rsem,
    "{}/abundance.tsv": kallisto,
    "{}.RCC": rcc,
}


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content.encode()) if path.suffix == ".gz" else content.encode())
    return path


def write_all(pattern, writer, samples=X.index):
    return [write(pattern.format(sample), writer(X.loc[sample])) for sample in samples]


@pytest.fixture(autouse=True)
def with_a_sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.Series(LABELS, name="type")[::-1].to_csv("sheet.csv", index_label="sample")


@pytest.mark.parametrize("pattern", FILES)
def test_a_folder_a_glob_and_one_file_give_the_counts(pattern):
    paths = write_all(f"run/{pattern}", FILES[pattern])
    write("run/S1/logs/notes.log", "It went well.\n")
    for dataset in ("run", f"run/{pattern.format('*')}"):
        cohort = gv.load_cohort(dataset, sheet="sheet.csv")
        assert (cohort.name, cohort.transform, cohort.y.to_dict()) == ("run", "log_cpm", LABELS)
        assert_array_equal(cohort.X.loc[X.index, X.columns], X)
        assert cohort.X.shape == X.shape
    one = gv.load_cohort(paths[3])
    assert one.X.to_dict("index") == X[3:4].to_dict("index")
    assert "The values are" in findings(one)


@pytest.mark.filterwarnings("ignore:.*The values are")
def test_one_file_gets_the_call_that_it_gets_in_a_table():
    model = (
        gv.compare(gv.Cohort(X, COHORT.labels), arms=["auto"], **quick_keys()).arms["auto"].model
    )
    expected = model.predict(X[:1])
    for pattern, writer in FILES.items():
        calls = gv.predict(model, write_all(pattern, writer, ["S0"])[0])
        pd.testing.assert_frame_equal(calls, expected, check_names=False)
    with pytest.warns(UserWarning, match="The values are Salmon's 'NumReads'"):
        gv.predict(model, "S0/quant.sf")


@pytest.mark.parametrize("gap", ["", "n/a"])
def test_a_first_gene_without_a_value_is_no_header_and_a_total_is_no_gene(gap):
    counts = X.loc["S0"]
    content = f"{counts.index[0]}\t{gap}\n{htseq(counts[1:])}Total\t99999\n"
    cohort = gv.load_cohort(write("t.txt", content))
    assert_array_equal(cohort.raw[0], [np.nan, *counts[1:]])


def test_layer_names_another_column():
    (path,) = write_all("{}/quant.sf", salmon, ["S0"])
    cohort = gv.load_cohort(path, layer="tpm")
    assert_array_equal(cohort.raw, X[:1] / 7 + 1)
    (path,) = write_all("{}.tab", star, ["S0"])
    assert "layer=stranded_second has its own counts" in findings(gv.load_cohort(path))
    assert (gv.load_cohort(path, layer="stranded_second").raw == 2).all()
    for dataset in (write("t.csv", X.to_csv()), "colon"):
        with pytest.raises(gv.InputError, match="layer= would have no effect"):
            gv.load_cohort(dataset, layer="tpm")


def test_genes_go_before_transcripts_and_logs_are_passed_over():
    write_all("run/{}/quant.genes.sf", salmon)
    write_all("run/{}/quant.sf", lambda counts: salmon(counts.rename("T{}".format)))
    write("run/S0/aux_info/ambig_info.tsv", "UniqueCount\tAmbigCount\n1\t2\n3\t4\n")
    cohort = gv.load_cohort("run")
    assert (cohort.X.shape, list(cohort.X)) == (X.shape, list(X))


def test_the_gdcs_sample_sheet_finds_its_files_and_patients():
    rows = []
    for number, (sample, label) in enumerate(LABELS.items()):
        name = f"a{number}-bc.rna_seq.augmented_star_gene_counts.tsv"
        write(f"gdc/f{number}-de/{name}", gdc(X.loc[sample]))
        rows.append([f"f{number}-de", name, f"TCGA-AA-{number // 2:04}", label])
    write("gdc/MANIFEST.txt", "id\tfilename\tmd5\tsize\nf0\ta0\tab\t12\n")
    sheet = pd.DataFrame(rows, columns=["File ID", "File Name", "Case ID", "Sample Type"])
    sheet.to_csv("gdc/sheet.tsv", sep="\t", index=False)
    cohort = gv.load_cohort("gdc", sheet="gdc/sheet.tsv", label="Sample Type")
    assert cohort.y.to_dict() == {f"a{n}-bc": label for n, label in enumerate(LABELS.values())}
    assert cohort.groups.nunique() == 8

    sheet["Sample ID"] = sheet["Case ID"] + np.tile(["-01A", "-06A"], 8)
    sheet[::-1].to_csv("gdc/gdc_sample_sheet.2024-01-01.tsv", sep="\t", index=False)
    patients = {"case_submitter_id": sheet["Case ID"][::2], "stage": list("aabbabab")}
    pd.DataFrame(patients).to_csv("clinical.tsv", sep="\t", index=False)
    cohort = gv.load_cohort("gdc", sheet="clinical.tsv", label="stage")
    assert cohort.y[sheet["Sample ID"]].tolist() == np.repeat(patients["stage"], 2).tolist()
    assert_array_equal(cohort.X.loc[sheet["Sample ID"]], X)


def test_files_of_one_name_go_by_their_folders_which_may_be_the_label():
    write_all("run/tumour/{}.txt", htseq, X.index[:3])
    write_all("run/normal/{}.txt", lambda counts: htseq(counts[::-1] + 1), X.index[:3])
    cohort = gv.load_cohort("run", label="folder")
    assert cohort.y["tumour/S1"] == "tumour"
    assert_array_equal(
        cohort.X.loc[["tumour/S1", "normal/S1"], X.columns], [X.loc["S1"], X.loc["S1"] + 1]
    )


def test_a_plexset_lane_holds_several_samples():
    path = write("lane.RCC", rcc(X.loc["S0"], ["Endogenous1s", "Endogenous2s"]))
    assert gv.load_cohort(path).X.T.to_dict() == dict.fromkeys(
        ["lane_1", "lane_2"], X.loc["S0"].to_dict()
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "S9.txt: It is empty"),
        (htseq(X.loc["S9"][:-1]), "119 genes are not the 120 of S0.txt"),
        (htseq(X.loc["S9"] + 0.25), "S0.txt holds whole counts, but S9.txt does not"),
        (htseq(X.loc["S9"])[:-3], "may be cut off"),
        (htseq(X.loc["S9"]) + "ENSG1\tmany\n", "'ENSG1' is 'many', not a number"),
        (htseq(X.loc["S9"]).replace("\t", "\tx", 1), "S9.txt"),
        (salmon(X.loc["S9"]), "Name one kind with a glob"),
    ],
    ids=range(7),
)
def test_a_file_unlike_the_others_stops_a_folder(content, message):
    write_all("run/{}.txt", htseq, X.index[:3])
    write("run/S9.txt", content)
    with pytest.raises(gv.InputError, match=message):
        gv.load_cohort("run")


def test_tables_of_cohorts_are_no_samples():
    for name in "ab":
        write(f"tables/{name}.csv", X.to_csv())
    with pytest.raises(gv.InputError, match=r"give that as dataset=.* a\.csv, b\.csv"):
        gv.load_cohort("tables")
    assert gv.load_cohort("tables/a*").X.shape == X.shape
    merged = "N_unmapped\t1\t2\t3\n" + X[:3].T.to_csv(sep="\t", header=False)
    with pytest.raises(gv.InputError, match="Add a header row"):
        gv.load_cohort(write("merged.tab", merged), layout="genes_in_rows")


@pytest.mark.parametrize("header", ["gene\t12\n", "\tS7\n"])
def test_a_header_above_one_column_names_the_sample(header):
    cohort = gv.load_cohort(write("t.txt", header + htseq(X.loc["S0"])))
    assert cohort.sample_ids == [header.split()[-1]]
    assert_array_equal(cohort.raw, np.array(X[:1]))


def test_a_glob_sweeps_over_cohorts_and_gathers_samples():
    for name in "ab":
        write(f"tables/{name}.csv", X.to_csv())
        write_all(f"runs/{name}/{{}}/quant.sf", salmon, X.index[:2])

    def points(dataset):
        return [config.dataset for config in compose_runs({"dataset": dataset})]

    assert points("tables/*.csv") == ["tables/a.csv", "tables/b.csv"]
    assert points("runs/*") == ["runs/a", "runs/b"]
    for dataset in ("runs/a/*", "runs/*/*/quant.sf"):
        assert points(dataset) == [dataset]


def test_a_folder_or_an_rcc_file_gives_candidates():
    logs = gv.Cohort(np.log2(1.5 + X), COHORT.labels)
    paths = write_all("run/{}.RCC", lambda counts: rcc(counts[:30]), X.index[:2])
    for source in ("run", str(paths[0])):
        assert list(gv.load_cohort(logs, candidates=[source]).X) == list(X)[:30]
