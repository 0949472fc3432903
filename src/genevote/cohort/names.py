"""Names of genes and samples."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from genevote.errors import InputError
from genevote.spreadsheet import unescaped

# What formats, aligners, counting programs and scanners put after a sample's name.
ENDING = re.compile(
    r"(\.(gz|bz2|xz|txt|tsv|csv|tab|sf|rcc|cel|idat|bam|sam|cram|fastq|fq|results|chp)"
    r"|[._-]?(aligned(\.(sortedbycoord|totranscriptome))?|readspergene)\.out"
    r"|_s\d+_l\d{3}(_r[12](_001)?)?"  # the sequencer's own number is not the user's S1
    r"|(^|[._-])(sorted|dedup|markdup|htseq(.?counts?)?|((raw|gene|read|feature)[._-]?)?counts?|rsem|genes"
    r"|isoforms|quant|abundance|rna_seq|augmented_star_gene_counts|star_gene_counts|avg_signal"
    r"|accepted_hits))$",
    re.IGNORECASE,
)
LONGEST_ENDING = 40


def distinct(names: Iterable[object]) -> list[str]:
    """Number each repeat of a name, without taking a name that is in use.

    >>> distinct(["TP53", "MYC", "TP53", "TP53"])
    ['TP53', 'MYC', 'TP53__2', 'TP53__3']
    """
    texts = [str(name) for name in names]
    taken, last_number, result = set(texts), dict[str, int](), []
    for text in texts:
        number = last_number.get(text, 0) + 1
        while number > 1 and f"{text}__{number}" in taken:
            number += 1
        last_number[text] = number
        result.append(text if number == 1 else f"{text}__{number}")
    return result


def numbered(prefix: str, count: int) -> list[str]:
    """Names for things that came without any."""
    return [f"{prefix}_{number}" for number in range(1, count + 1)]


def cleaned(cell: str) -> str:
    """A cell as typed, without padding or our own escape, and with accents in one spelling."""
    return unicodedata.normalize("NFC", unescaped(cell.strip()))


def folded(name: str) -> str:
    """What names share that differ only in case or spaces."""
    return " ".join(cleaned(name).casefold().split())


def find_name(wanted: str, names: Sequence[str]) -> int | None:
    """The place of a name: as typed, or else in another case or spacing."""
    for spell in (cleaned, lambda name: folded(name.replace("_", " "))):
        target = spell(wanted)
        places = [place for place, name in enumerate(names) if spell(name) == target]
        if len(places) > 1:
            raise InputError(
                f"{len(places)} columns or rows are named '{wanted}'. Rename all but one."
            )
        if places:
            return places[0]
    return None


def overlap(names: Iterable[str], others: Iterable[str]) -> int:
    return len(set(map(folded, names)) & set(map(folded, others)))


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if name and count > 1]


@lru_cache(maxsize=2**16)  # each of a sheet's cells is asked for several times
def bare_id(sample: str) -> str:
    """A sample id without what aligners and R do to it.

    >>> bare_id("bam/S-01.sorted.bam"), bare_id("S.01"), bare_id("X12")
    ('s-01', 's-01', '12')
    """
    name = folded(sample)
    parts = name.split("/") if name.endswith((".bam", ".sam", ".cram")) else [name]
    stem = next(filter(None, map(without_endings, parts[::-1])), name)
    return re.sub(r"^x(?=\d)", "", re.sub(r"[ ._-]", "-", stem.removeprefix("avg_signal-")))


def without_endings(name: str) -> str:
    """Nothing is left of a name that a program gives every sample's file.

    >>> without_endings("S1Aligned.sortedByCoord.out.bam"), without_endings("quant.sf.gz")
    ('S1', '')
    """
    while match := ENDING.search(name, max(len(name) - LONGEST_ENDING, 0)):
        name = name[: match.start()]
    return name


def as_typed(value: object) -> str:
    """A cell of a typed format, as a user would have written it."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value)) if value.is_integer() else str(value)
    return "" if value is None else str(value)
