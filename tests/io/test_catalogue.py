import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import free_port

from genevote import InputError, load_cohort
from genevote.io.download import Download

EMBEDDED = {
    "colon": (2000, {"tumor": 40, "normal": 22}, "tumor"),
    "srbct": (2308, {"EWS": 29, "BL": 11, "NB": 18, "RMS": 25}, None),
}
DOWNLOADED = {
    "leukemia": (7129, {"AML": 25, "ALL": 47}, "AML"),
    "prostate": (12600, {"Tumor": 52, "Normal": 50}, "Tumor"),
    "lung": (12533, {"mesothelioma": 31, "adenocarcinoma": 150}, "mesothelioma"),
    "chowdary": (22283, {"breast": 62, "colon": 42}, "breast"),
    "west": (7129, {"positive": 24, "negative": 25}, "positive"),
    "shipp": (7129, {"DLBCL": 58, "FL": 19}, "DLBCL"),
    "gravier": (2905, {"poor": 57, "good": 111}, "poor"),
    "sorlie": (456, {"1": 14, "2": 11, "3": 13, "4": 15, "5": 32}, None),
}


@pytest.mark.parametrize("name", [*EMBEDDED, *DOWNLOADED])
def test_genes_classes_and_groups(name, request):
    if name in DOWNLOADED:
        request.getfixturevalue("catalogue")
    n_genes, counts, positive = (EMBEDDED | DOWNLOADED)[name]
    cohort = load_cohort(name)
    assert cohort.X.columns.nunique() == cohort.X.shape[1] == n_genes
    assert cohort.y.value_counts().to_dict() == counts
    assert cohort.positive_class == positive
    assert len(set(cohort.units)) == {"chowdary": 52, "srbct": 81}.get(name, len(cohort.X))
    assert not any("pairs or sets" in finding.text for finding in cohort.findings)


def test_tumors11_keeps_the_papers_order_and_groups_its_twins(catalogue):
    cohort = load_cohort("tumors11")
    assert cohort.y.value_counts().sort_index().tolist() == [
        27,
        8,
        26,
        23,
        12,
        11,
        7,
        26,
        6,
        14,
        14,
    ]
    assert cohort.units[112] == cohort.units[159]


def test_a_damaged_file_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEVOTE_DATA_DIR", str(tmp_path))
    (tmp_path / "golub.RData").write_bytes(b"<html>")
    with pytest.raises(InputError, match=r"golub\.RData is damaged"):
        load_cohort("leukemia")


@pytest.fixture
def served_file(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEVOTE_DATA_DIR", str(tmp_path / "cache"))
    (tmp_path / "data.bin").write_bytes(b"hello\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/data.bin"
        server.shutdown()


@pytest.mark.parametrize(
    "check",
    [
        {"sha256": hashlib.sha256(b"hello\n").hexdigest()},
        {"git_blob": "ce013625030ba8dba906f756967f9e9ca394464a"},
    ],
)
def test_download_is_checked_and_cached(served_file, tmp_path, check):
    with pytest.raises(InputError, match="hash"):
        Download(served_file, **{kind: "0" * len(right) for kind, right in check.items()}).fetch()
    assert not (tmp_path / "cache/data.bin").exists()
    Download(served_file, **check).fetch()
    (tmp_path / "data.bin").unlink()
    assert Download(served_file, **check).fetch().read_bytes() == b"hello\n"


def test_without_a_network_the_error_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEVOTE_DATA_DIR", str(tmp_path))
    url = f"http://127.0.0.1:{free_port()}/golub.RData"
    with pytest.raises(InputError, match=f"{url}.*{tmp_path}.*colon and srbct"):
        Download(url, "0" * 64).fetch()
