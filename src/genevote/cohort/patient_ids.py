"""Patients, as sample ids spell them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from genevote.cohort.names import folded

# These programmes give a patient one id across all studies, and start each sample's with it.
BARCODE = re.compile(
    r"(tcga[-._][a-z\d]{2}[-._][a-z\d]{4}|target[-._]\d\d[-._][a-z\d]{6}|gtex[-._][a-z\d]{4,5}"
    r"|c3[ln][-._]\d{5})(?![a-z\d])"
)
SPECIMEN = re.compile(
    r"[-._ ]*(t|n|nt|nat|tumou?r|normal|adj(acent)?|ca|cancer|p|primary|m|met(astasis)?|ln"
    r"|r|rel(apse)?|rec(urrence)?|dx|pre|post|on|before|after|base(line)?|bx|biopsy|core"
    r"|rep(licate)?|ffpe|ff|frozen|visit|day|week|wk)\d*(?![a-z])"
)
NAMED_PATIENT = re.compile(r"(?<![a-z])(p|pt|pat|patient|case|subj|subject|donor)[-._ ]?\d+")
# Samples of one plate or run share a stem too, but there are more of them, under fewer stems.
MOST_SAMPLES_A_PATIENT, FEWEST_PATIENTS = 8, 6
NUMBERS_TO_TRY = 3


@dataclass(frozen=True)
class Reading:
    """One way to read the ids: a patient for each sample."""

    patients: list[str]
    is_plain: bool  # the id names a specimen or a patient, as in 12_T and S7_PT12


def barcode_patient(sample: str) -> str | None:
    """
    >>> barcode_patient("TCGA.A1.A0SB.01A"), barcode_patient("S1")
    ('TCGA-A1-A0SB', None)
    """
    match = BARCODE.match(folded(sample))
    return re.sub(r"[._]", "-", match[0]).upper() if match else None


def specimen_patient(sample: str) -> str | None:
    """The part of an id before a word for a specimen.

    >>> specimen_patient("P12_T2"), specimen_patient("BC-7-12post"), specimen_patient("S12")
    ('p12', 'bc-7-12', None)
    """
    name = folded(sample)
    ends = (number.end() for number in re.finditer(r"\d+", name))
    return next((name[:end] for end in ends if SPECIMEN.match(name, end)), None)


def readings(samples: list[str]) -> Iterator[Reading]:
    """The readings under which some patients have several samples, the surest first."""
    names = [folded(sample) for sample in samples]
    candidates = [
        Reading([specimen_patient(name) or name for name in names], is_plain=True),
        Reading([_matched(NAMED_PATIENT, name) or name for name in names], is_plain=True),
    ]
    for count in range(1, NUMBERS_TO_TRY + 1):
        stem = re.compile(rf"(\D*\d+(?!\d)){{{count}}}|.*")
        candidates.append(Reading([_matched(stem, name) for name in names], is_plain=False))
    number = re.compile(r"\d.*|$")  # T12 and N12
    candidates.append(Reading([_matched(number, name) or name for name in names], is_plain=False))
    for place in [*range(NUMBERS_TO_TRY), -1]:  # 7-K12-RNA, where the sample's number comes first
        candidates.append(Reading([_numbered_part(name, place) for name in names], is_plain=False))
    return (reading for reading in candidates if could_be_patients(reading.patients))


def could_be_patients(values: list[str]) -> bool:
    sizes = Counter(values).values()
    return len(sizes) >= FEWEST_PATIENTS and 1 < max(sizes) <= MOST_SAMPLES_A_PATIENT


def _numbered_part(name: str, place: int) -> str:
    parts = re.findall(r"[a-z]*\d+", name)
    return parts[place] if parts and place < len(parts) else name


def _matched(pattern: re.Pattern[str], name: str) -> str:
    match = pattern.search(name)
    return match[0] if match else ""
