import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat
from support import findings, simulated

from genevote import InputError, load_cohort

R = Path(__file__).parent / "r_files"
GENES = ["HLA-A", "TP53", "MYC", "ESR1", "EGFR", "KRAS", "BRCA1", "PTEN"]
COUNTS = np.array([[(g * 37 + s * s * g * g) % 101 for g in range(1, 9)] for s in range(1, 7)])
LABELS = {f"S{n + 1}": ["tumeur", "bénin"][n % 2] for n in range(6)}


@pytest.mark.parametrize(
    "name", ["get_geo", "assays", "sparse", "ranged", "edger", "on_disk_se", "earlier", "workspace"]
)
def test_an_r_object_comes_with_its_samples_and_genes(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cohort = load_cohort(next(R.glob(f"{name}.*")), label="type")
    assert_array_equal(cohort.raw, COUNTS)
    assert (list(cohort.X), cohort.y.to_dict()) == (GENES, LABELS)
    notes = cohort.notes[["age", "smoker", "seen"]]
    assert notes[:2].to_numpy().tolist() == [["", "TRUE", "2020-01-01"], ["41", "", "2020-01-02"]]
    if name != "workspace":
        assert cohort.annotation["symbol"].tolist() == [gene.lower() for gene in GENES]
    assert not list(tmp_path.iterdir())  # the workspace holds a promise to write a file


def test_an_r_matrix_data_frame_and_list():
    cohort = load_cohort(R / "matrix.rds", sheet=R / "samples.rds", label="type")
    assert_array_equal(cohort.raw, np.where(np.arange(48).reshape(6, 8) == 1, np.nan, COUNTS))
    assert cohort.y.to_dict() == LABELS
    frame, listed = load_cohort(R / "frame.rds", label="type"), load_cohort(R / "list.rda")
    assert list(frame.X) == ["HLA.A", *GENES[1:]]
    for cohort in (frame, listed):
        assert_array_equal(cohort.raw, COUNTS)
        assert cohort.labels == list(LABELS.values())


def test_layer_names_an_assay_or_an_object():
    assert "The values are its 'counts'" in findings(load_cohort(R / "assays.rds"))
    assert_array_equal(load_cohort(R / "assays.rds", layer="tpm").raw, COUNTS / 4)
    with pytest.raises(InputError, match=r"eset\$exprs, other\$exprs. Name one with layer="):
        load_cohort(R / "two.RData")
    assert_array_equal(load_cohort(R / "two.RData", layer="other").raw, COUNTS[:4])
    with pytest.raises(InputError, match="Unknown layer 'fpkm'"):
        load_cohort(R / "assays.rds", layer="fpkm")


def test_values_that_are_not_in_the_r_file_are_asked_for(tmp_path):
    with pytest.raises(InputError, match="only R can work out"):
        load_cohort(R / "delayed.rds")
    with pytest.raises(InputError, match=r"kept in on_disk_assays\.h5"):
        load_cohort(shutil.copy(R / "on_disk_se.rds", tmp_path))


def test_an_r_file_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("genevote.io.formats.r_values.MOST_VALUES", 1000)
    (tmp_path / "t.rds").write_bytes(gzip.compress(b"X\n" + bytes(10**5)))
    with pytest.raises(InputError, match="too large"):
        load_cohort(tmp_path / "t.rds")


COHORT = simulated(12, 20, 3)
X, CODES = COHORT.raw, COHORT.codes + 1


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "Y": CODES[:, np.newaxis].astype(np.uint8)},
        {"X": X.T, "Y": CODES.astype(float)},
        {"X": sparse.csc_array(X), "Y": np.eye(3)[CODES - 1]},
        {"fea": X, "gnd": CODES.astype(str).astype(object)},
        {"study": {"data": X, "labels": CODES}},
    ],
)
def test_a_matlab_file_with_values_and_labels(tmp_path, variables):
    savemat(tmp_path / "t.mat", variables, do_compression=True)
    cohort = load_cohort(tmp_path / "t.mat")
    assert_array_equal(cohort.raw, X)
    assert cohort.labels == list(map(str, CODES))


def test_a_matlab_file_names_its_genes_and_its_mistakes(tmp_path):
    path = tmp_path / "t.mat"
    savemat(path, {"X": X, "Y": CODES, "genes": np.array(COHORT.X.columns, dtype=object)})
    assert list(load_cohort(path).X) == list(COHORT.X)
    for variables, message in [
        ({"X": X, "Y": CODES[1:]}, "'Y' has 11 labels, but the matrix is 12 × 20"),
        ({"train": X, "test": X}, "Name one with layer="),
        ({"X": sparse.csc_array((300_000, 5)), "Y": CODES}, "too large"),
    ]:
        savemat(path, variables)
        with pytest.raises(InputError, match=message):
            load_cohort(path)
    path.write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    with pytest.raises(InputError, match="-v7"):
        load_cohort(path)
