"""A folder, or a glob, of files that hold one sample each."""

import glob
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from genevote.cohort.cohort import Finding
from genevote.cohort.names import distinct
from genevote.errors import InputError, first_few
from genevote.io import files, sample_files
from genevote.io.formats import gdc
from genevote.io.formats.one_sample import UNKNOWN, Measured
from genevote.io.limits import check_memory, check_size
from genevote.io.matrix import Matrix, Request
from genevote.io.options import FileOptions
from genevote.io.sample_files import SampleFile

DEEPEST_FOLDER = 3  # as in results/salmon/S1/quant.sf
BAR = "Reading {percentage:3.0f}%|{bar:30}| {n}/{total} files, {elapsed} gone, {remaining} left"
QUIET_SECONDS = 0.5  # a shorter wait needs no bar


def is_folder_or_glob(dataset: str) -> bool:
    path = os.path.expanduser(dataset)  # noqa: PTH111  (Path raises on a name that is too long)
    return os.path.isdir(path) or (glob.has_magic(path) and not os.path.exists(path))  # noqa: PTH110, PTH112


def name_of(dataset: str) -> str:
    """The folder's name, or for a glob, that of the folder in which it starts."""
    path = Path(dataset).expanduser()
    if not path.is_dir():
        path = Path(*takewhile(lambda part: not glob.has_magic(part), path.parts))
    return path.resolve().name or "samples"


def is_one_cohort(matches: Iterable[str]) -> bool:
    """Whether a glob's files and folders are samples. If not, each is a cohort of its own."""
    for match in matches:
        found = _recognised(_files_in(Path(match)), None)
        if found:
            return len(_of_one_kind(found, match)) == 1
    return False


def read(dataset: str, request: Request, others: Collection[Path]) -> Matrix:
    """`others` are the files that keys name, such as the sheet."""
    start = Path(dataset).expanduser()
    pattern = glob.escape(str(start)) if start.is_dir() else str(start)
    matches = sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
    if not matches:
        raise InputError(
            f"No file matches dataset={dataset}. Relative paths start from {Path.cwd()}."
        )
    named = {path.resolve() for path in others}
    paths = [p for match in matches for p in _files_in(match) if p.resolve() not in named]
    paths = list(dict.fromkeys(paths))
    found = _of_one_kind(_recognised(paths, request.options.encoding), dataset)
    if not found and len(paths) == 1 and not start.is_dir():
        return files.read_matrix(paths[0], request)
    if not found:
        raise _no_samples(dataset, paths)
    gdc_sheet = gdc.sheet_among(paths)
    passed_over = _passed_over([p for p in paths if p != gdc_sheet], found, request.options)
    matrix = _stacked(found, request.options)
    if gdc_sheet:
        table = files.read_notes(gdc_sheet, request.options.encoding)
        with files.reading(gdc_sheet):
            matrix = gdc.with_barcodes(matrix, table)
    findings = [Finding(f"Read {len(found):,} files, such as {found[0].path.name}.")]
    findings += passed_over
    matrix = replace(matrix, findings=(*findings, *matrix.findings))
    with files.reading(Path(name_of(dataset))):
        return files.checked_matrix(matrix, request)


def _files_in(path: Path, depth: int = DEEPEST_FOLDER) -> list[Path]:
    if not path.is_dir():
        return [path] if path.is_file() else []
    with files.reading(path):
        entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    return [found for entry in entries if depth for found in _files_in(entry, depth - 1)]


def _recognised(paths: Iterable[Path], encoding: str | None) -> list[SampleFile]:
    found = []
    for path in paths:
        try:
            with files.reading(path):
                found.append(sample_files.recognised(path, encoding))
        except InputError:  # such as a BAM file; `_passed_over` looks at those that matter
            continue
    return list(filter(None, found))


def _of_one_kind(found: list[SampleFile], dataset: str) -> list[SampleFile]:
    """A program's own tables go before the lists among its logs, and genes before transcripts."""
    suffixes = {files.suffix(file.path) for file in found if file.program != UNKNOWN}
    found = [f for f in found if f.program != UNKNOWN or files.suffix(f.path) in suffixes] or found
    examples = {file.program: file.path.name for file in found}
    if len(examples) > 1:
        raise InputError(
            f"{dataset} holds the tables of different programs, such as "
            f"{' and '.join(examples.values())}. Name one kind with a glob."
        )
    return [file for file in found if not file.is_of_transcripts] or found


def _passed_over(paths: list[Path], found: list[SampleFile], options: FileOptions) -> list[Finding]:
    """Names the other files. One that is named like the samples must not be lost in silence."""
    taken = {file.path for file in found}
    suffixes = {files.suffix(path) for path in taken}
    others = [path for path in paths if path not in taken]
    alike = [path for path in others if files.suffix(path) in suffixes]
    for path in alike:
        with files.reading(path):
            files.check_start(path)
            sample_files.recognised(path, options.encoding)
    names = first_few(dict.fromkeys(path.name for path in [*alike, *others]))
    return [Finding(f"Not samples: the files {names}.", warning=bool(alike))] if others else []


def _stacked(found: Sequence[SampleFile], options: FileOptions) -> Matrix:
    measured: list[Measured] = []
    with tqdm(found, bar_format=BAR, leave=False, delay=QUIET_SECONDS, mininterval=0.5) as bar:
        for file in bar:
            with files.reading(file.path):
                values = file.read(options)
                if measured:
                    values = _like_the_first(values, measured[0], found[0].path)
                else:
                    check_size(len(found), len(values.genes))
                    check_memory(len(found) * len(values.genes))
            measured.append(values)
    paths = [file.path for file in found]
    if found[0].program == UNKNOWN:
        _refuse_two_scales(paths, measured)
    return sample_files.as_matrix(paths, measured)


def _like_the_first(found: Measured, first: Measured, first_path: Path) -> Measured:
    """With the first file's genes, in its order."""
    values = found.values
    if not found.genes.equals(first.genes):
        own, wanted = (pd.Index(distinct(m.genes.to_pylist())) for m in (found, first))
        if len(differing := own.symmetric_difference(wanted)):
            raise InputError(
                f"Its {len(own):,} genes are not the {len(wanted):,} of {first_path.name}: only "
                f"one of the two has {first_few(differing, 3)}. Count all samples against one "
                "annotation, or if either is no sample, name the samples' files with a glob."
            )
        values = values[:, own.get_indexer(wanted)]
    return replace(found, genes=first.genes, symbols=None, values=values)


def _refuse_two_scales(paths: list[Path], measured: list[Measured]) -> None:
    """The GDC's earlier downloads have a sample's counts and its FPKM side by side."""
    is_whole = [not (np.floor(found.values) < found.values).any() for found in measured]
    if any(is_whole) and not all(is_whole):
        raise InputError(
            f"{paths[is_whole.index(True)].name} holds whole counts, but "
            f"{paths[is_whole.index(False)].name} does not. Name one kind of file with a glob."
        )


def _no_samples(dataset: str, paths: list[Path]) -> InputError:
    if not paths:
        return InputError(f"{dataset} holds no files.")
    if len({files.suffix(path) for path in paths}) == 1:  # such as a series' CEL files
        with files.reading(paths[0]):
            files.check_start(paths[0])
    # cBioPortal's tables of expression first, and then the largest.
    likely = sorted(paths, key=lambda path: ("mrna" not in path.name, -path.stat().st_size))
    return InputError(
        f"No file of {dataset} is one sample's table from HTSeq, STAR, Salmon, RSEM or NanoString. "
        f"If one of them holds the cohort, give that as dataset=, or several as studies=. It has "
        f"{first_few(path.name for path in likely)}."
    )
