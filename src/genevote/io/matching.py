"""Finds each sample among a sheet's ids, where the two are not spelled alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from genevote.cohort.names import bare_id, folded
from genevote.cohort.patient_ids import barcode_patient

Spelling = Callable[[str], str]
MOST_PARTS = 40  # of a name; a longer text is a description, and names nothing
NOT_TUMOUR = re.compile(r"tcga-\w\w-\w{4}-1\d")  # the sample types 10 to 19 are normal tissue


@dataclass(frozen=True)
class Match:
    """For each sample, its rows of the sheet. Several rows have one id, or one patient's."""

    rows: list[list[int]]
    closeness: float = 0  # of loose matches: the mean length of what the two ids share

    @property
    def n_samples(self) -> int:
        return sum(map(bool, self.rows))

    @property
    def n_ids(self) -> int:
        return len({rows[0] for rows in self.rows if rows})


def spellings(samples: list[str]) -> list[Spelling]:
    """The strictest first, and none so loose that two samples become one."""
    all_spellings: list[Spelling] = [str, folded, bare_id]
    return [s for s in all_spellings if len(set(map(s, samples))) == len(set(samples))]


def exactly(samples: list[str], ids: list[str], spell: Spelling) -> Match:
    rows = _rows_by(map(spell, ids))
    return Match([rows.get(spell(sample), []) for sample in samples])


def by_barcode(samples: list[str], ids: list[str]) -> Match:
    """A longer barcode says more of the same thing: patient, sample, vial, aliquot."""
    barcodes = [bare_id(cell) if barcode_patient(cell) else "" for cell in ids]
    of_patient = _rows_by(barcode_patient(cell) or "" for cell in ids)
    found, lengths = [], []
    for sample in samples:
        own = bare_id(sample)
        shared = {
            row: min(len(own), len(barcodes[row]))
            for row in of_patient.get(barcode_patient(sample) or "", [])
            if own.startswith(barcodes[row]) or barcodes[row].startswith(own)
        }
        longest = max(shared.values(), default=0)
        found.append([row for row, length in shared.items() if length == longest])
        lengths.append(longest)
    return Match(found, _mean(lengths))


def ids_within_samples(samples: list[str], ids: list[str], *, is_id_column: bool) -> Match:
    """As S1 is in GSM12_S1_L001. The id that covers all others in a name is its own."""
    rows, found, lengths = _rows_by(map(_plain, ids)), [], []
    for sample in samples:
        name = _plain(sample)
        # A bare number or word may be an age or a class, unless it leads the name and is an id.
        inside = [
            part
            for part in _parts(name)
            if part in rows
            and (_is_specific(part) or (is_id_column and name.startswith(f"{part}-")))
        ]
        longest = max(inside, key=len, default="")
        is_clear = all(f"-{part}-" in f"-{longest}-" for part in inside)
        found.append(rows[longest] if longest and is_clear else [])
        lengths.append(len(longest))
    return Match(found, _mean(lengths))


def samples_within_ids(samples: list[str], ids: list[str]) -> Match:
    """As in GEO's `Library name: S1` or `Tumour, patient 4 [S1]`. Each row may serve one sample."""
    names = list(map(_plain, samples))
    wanted, rows = set(filter(_is_specific, names)), defaultdict(list)
    for row, cell in enumerate(ids):
        inside = wanted.intersection(_parts(_plain(cell)))
        longest = max(inside, key=len, default="")
        if longest and all(f"-{part}-" in f"-{longest}-" for part in inside):
            rows[longest].append(row)
    found = [rows[name] if len(rows[name]) == 1 else [] for name in names]
    return Match(found, _mean(len(name) for name in names if len(rows[name]) == 1))


def is_normal_tissue(sample: str) -> bool:
    return NOT_TUMOUR.match(bare_id(sample)) is not None


def _rows_by(ids: Iterable[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, cell in enumerate(ids):
        if cell:
            rows[cell].append(row)
    return dict(rows)


def _plain(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", bare_id(name)))


def _parts(name: str) -> Iterator[str]:
    """Each run of whole words."""
    words = name.split("-")[:MOST_PARTS]
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            yield "-".join(words[start:end])


def _is_specific(name: str) -> bool:
    return bool(re.search(r"\d", name) and re.search(r"[^\W\d]", name))


def _mean(lengths: Iterable[int]) -> float:
    found = [length for length in lengths if length]
    return sum(found) / max(len(found), 1)
