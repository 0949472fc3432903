"""The public data sets that are known by name."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from genevote.cohort.names import distinct, numbered
from genevote.errors import InputError
from genevote.io.download import Download
from genevote.io.formats import r_tables, r_values
from genevote.io.matrix import Matrix

DATAMICROARRAY = (
    "https://raw.githubusercontent.com/ramhiser/datamicroarray/"
    "a95f6f68ed3debf48ee54f198435fa12aa655b16/data/"
)
ELEVEN_TUMORS = (
    "https://raw.githubusercontent.com/wzkhan89/TOCDMB_Sourcecode/"
    "3148ec4e16fb2460fa93c8710c712eed1ad1d573/data/11Tumor.mat"
)
# Numbered, so that they sort as in the voting paper's Table 2: its ridge rule depends on the order.
ELEVEN_CLASSES = (
    "00_ovary", "01_bladder", "02_breast", "03_colorectal", "04_gastroesophageal", "05_kidney",
    "06_liver", "07_prostate", "08_pancreas", "09_lung_adeno", "10_lung_squamous",
)  # fmt: skip


@dataclass(frozen=True)
class Stored:
    """What a catalogue file holds."""

    values: np.ndarray
    labels: np.ndarray
    genes: np.ndarray | None = None
    descriptions: np.ndarray | None = None


def _read_npz(path: Path) -> Stored:
    with np.load(path) as arrays:
        return Stored(**arrays)


def _read_rdata(path: Path) -> Stored:
    content = r_values.load(path)[path.stem]
    x, labels = content.part("x"), np.array(content.part("y").texts())
    _, genes = r_tables.names_of(x)
    return Stored(r_tables.values_of(x, path.parent), labels, np.array(genes) if genes else None)


def _read_eleven_tumors(path: Path) -> Stored:
    from scipy.io import loadmat

    content = loadmat(path)
    return Stored(content["ins"], np.array(ELEVEN_CLASSES)[content["lab"].ravel()])


@dataclass(frozen=True)
class Entry:
    shape: tuple[int, int]
    positive: str | None
    source: Download | str  # or the name of a file that ships in the package
    read: Callable[[Path], Stored] = _read_rdata
    rows_per_group: int = 1


def _ramey(stem: str, sha256: str | None = None, git_blob: str | None = None) -> Download:
    return Download(f"{DATAMICROARRAY}{stem}.RData", sha256, git_blob)


# fmt: off
CATALOGUE = {
    "colon": Entry((62, 2000), "tumor", "colon.npz", _read_npz),
    "srbct": Entry((83, 2308), None, "srbct.npz", _read_npz),
    "leukemia": Entry((72, 7129), "AML", _ramey(
        "golub", "594f5507597fb2352d210c803a88a218fbf6d1f2705372029e5738815216747b")),
    "prostate": Entry((102, 12600), "Tumor", _ramey(
        "singh", "5197cdae41c6e25b9a59cfda23fd9434c25b7406ed1942c5ca074e140e5c2cff")),
    "lung": Entry((181, 12533), "mesothelioma", _ramey(
        "gordon", "09173f9c7b7d30bbbeca08b945755a03ad7601f4560bb185d47e3e441fc096f3")),
    "chowdary": Entry((104, 22283), "breast", _ramey(
        "chowdary", "2613b06506074469d1aec9e8fbe313fa65aa75ba6720ad925c5edbc2f690d983"),
        rows_per_group=2),  # each tumour was preserved in two ways
    "west": Entry((49, 7129), "positive", _ramey(
        "west", "2fad08fcf9f481f03235f33146046193f3e7eaf08887badc4b28542890d3e3bd")),
    "chin": Entry((118, 22215), None, _ramey(
        "chin", git_blob="3eef1db78d0c3a9f2a6424be7c3667e13d891131")),
    "tumors11": Entry((174, 12533), None, Download(
        ELEVEN_TUMORS, "c372e8d325febdc3ce9f31dc4a8b7bcb5ca82b12332ede3ad9d204b13d6ac7cc"),
        _read_eleven_tumors),
    "shipp": Entry((77, 7129), "DLBCL", _ramey(
        "shipp", "2f7b5fcb6dd874a67f7b463a5fc17d7e6b2ba69bd30277f8ec953b6b0b681e65")),
    "gravier": Entry((168, 2905), "poor", _ramey(
        "gravier", "6e84756200a8cc3032d18c7d60a60cf79b4236d5e19ac51413d15faf434d68ee")),
    "sorlie": Entry((85, 456), None, _ramey(
        "sorlie", "bdba4227e67866862c6055528e9520fd7d082e07abf1f97215f3227d80c93ef4")),
}
# fmt: on


def read_catalogue(name: str) -> Matrix:
    entry = CATALOGUE[name]
    stored = _read_checked(entry)
    n_samples, n_genes = entry.shape
    notes = {"label": [str(label) for label in stored.labels]}
    if entry.rows_per_group > 1:
        notes["patient"] = [
            f"patient_{row // entry.rows_per_group + 1}" for row in range(n_samples)
        ]
    return Matrix(
        stored.values.astype(np.float64),
        numbered("sample", n_samples),
        numbered("gene", n_genes) if stored.genes is None else distinct(stored.genes),
        sample_notes=notes,
        gene_notes={}
        if stored.descriptions is None
        else {"description": stored.descriptions.tolist()},
    )


def _read_checked(entry: Entry) -> Stored:
    if isinstance(entry.source, Download):
        path = entry.source.fetch()
    else:
        path = Path(str(files("genevote.io") / "embedded" / entry.source))
    remedy = "Delete it, and it will be downloaded again."
    try:
        stored = entry.read(path)
    except Exception as error:  # the readers raise many kinds on a damaged file
        raise InputError(f"{path} is damaged. {remedy}") from error
    if stored.values.shape != entry.shape:
        raise InputError(f"{path} has the shape {stored.values.shape}, not {entry.shape}. {remedy}")
    return stored
