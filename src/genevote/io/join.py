"""Joins a sheet to the samples by their ids, or by their patients'."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from genevote.cohort import vocabulary as words
from genevote.cohort.cohort import Finding, Notes
from genevote.cohort.names import bare_id, find_name
from genevote.cohort.patient_ids import barcode_patient
from genevote.errors import InputError, first_few
from genevote.io import matching
from genevote.io.matching import Match

OTHER_NAMES = ("file", "folder", "title")  # notes under which a sheet may know a sample
SHARED_ROW = "person"  # the note that keeps the samples of one row in one fold


@dataclass(frozen=True)
class Joined:
    notes: Notes  # the sheet, in the order of the samples
    id_column: str
    findings: list[Finding]


def join_by_id(
    sheet: Notes,
    samples: list[str] | None,
    id_column: str | None = None,
    *,
    own_notes: Notes | None = None,
    needed: Collection[str] = (),
) -> Joined:
    """`needed` are the columns that keys name."""
    names = list(sheet)
    if id_column and (place := find_name(id_column, names)) is not None:
        names = [names[place]]
    columns = {name: sheet[name] for name in names}
    key, match, how = _best_match(columns, samples, own_notes or {})
    shown = samples or [f"number {row + 1}" for row in range(len(match.rows))]
    notes, findings = _rows_of(sheet, key, match, shown, needed)
    column = f"its column '{key}'" if key else "its first column"
    findings.insert(0, Finding(f"The sheet is joined by {column}{how}."))
    findings += _coverage(sheet[key], match, shown)
    if how and match.n_ids < match.n_samples and not words.means(words.PATIENT_OR_KIN, key):
        notes.setdefault(SHARED_ROW, notes[key])
    return Joined(notes, key, findings)


def _best_match(columns: Notes, samples: list[str] | None, own: Notes) -> tuple[str, Match, str]:
    """The column, the rows, and how they were found if not by the same ids."""
    if samples and (best := _best_column(_same_ids(columns, samples))):
        return *best, ""
    ways = [
        (*best, how)
        for matches, how in _other_ways(columns, samples, own)
        if (best := _best_column(matches))
    ]
    if ways:
        # A sheet's own samples go before their patients, even if it lacks a few of them.
        key, match, how = max(ways, key=lambda way: (way[1].n_ids, way[1].n_samples))
        first = next(place for place, rows in enumerate(match.rows) if rows)
        example = (
            f", as '{columns[key][match.rows[first][0]][:60]}' is to '{(samples or [])[first]}'"
            if samples
            else ""
        )
        return key, match, how + example
    if samples is None:
        raise InputError(
            "The matrix has no sample ids to match with the sheet's. Name their column with id=, "
            "or if the two are in the same order, add join=position."
        )
    raise InputError(
        f"No sample id of the matrix ({first_few(samples, 3)}) is in the sheet, whose first "
        f"column has {first_few(next(iter(columns.values())), 3)}. Make the ids agree, or if the "
        "two are in the same order, add join=position."
    )


def _same_ids(columns: Notes, samples: list[str]) -> dict[str, Match]:
    """Matched as strictly as finds most of them."""
    by_spelling = (
        {name: matching.exactly(samples, ids, spell) for name, ids in columns.items()}
        for spell in matching.spellings(samples)
    )
    return max(by_spelling, key=lambda found: max(match.n_ids for match in found.values()))


def _other_ways(
    columns: Notes, samples: list[str] | None, own: Notes
) -> Iterator[tuple[dict[str, Match], str]]:
    has_barcodes = any(map(barcode_patient, samples or []))
    if samples and has_barcodes:
        matches = {name: matching.by_barcode(samples, ids) for name, ids in columns.items()}
        # Else a normal sample that the sheet lacks would get the row of its patient's tumour.
        yield _closest(matches), " to the barcodes"
    for note, cells in own.items():
        is_patient = words.means(words.PATIENT_OR_KIN, note)
        if is_patient or note in OTHER_NAMES or words.means(words.SAMPLE, note):
            # A number, or a folder named after a class, is in other columns by chance.
            fitting = {n: ids for n, ids in columns.items() if _is_id(n) or _are_names(ids)}
            if is_patient or len(set(cells)) == len(cells):
                yield _same_ids(fitting, cells) if fitting else {}, f" to the samples' '{note}'"
    if samples and not has_barcodes:
        unique = {name: ids for name, ids in columns.items() if _is_id(name) or _are_names(ids)}
        first = next(iter(columns))
        within = {
            name: matching.ids_within_samples(
                samples, ids, is_id_column=_is_id(name) or name == first
            )
            for name, ids in unique.items()
        }
        yield _samples_first(within), " to a part of the samples' names"
        if "geo_accession" in columns:
            around = {n: matching.samples_within_ids(samples, ids) for n, ids in unique.items()}
            yield around, ", which holds the samples' names"


def _closest(matches: dict[str, Match]) -> dict[str, Match]:
    """Of the columns that find many samples, those that share most with their ids."""
    most = max((match.n_ids for match in matches.values()), default=0)
    useful = {name: match for name, match in matches.items() if match.n_ids >= most / 4}
    closest = max((match.closeness for match in useful.values()), default=0)
    return {name: match for name, match in useful.items() if match.closeness == closest}


def _samples_first(matches: dict[str, Match]) -> dict[str, Match]:
    """Patients count only if no other column matches: they lend rows to unlisted samples."""
    found = {name: match for name, match in matches.items() if match.n_ids}
    found = {n: m for n, m in found.items() if not words.means(words.PATIENT_OR_KIN, n)} or found
    best = max(((match.n_ids, match.closeness) for match in found.values()), default=None)
    return {n: match for n, match in found.items() if (match.n_ids, match.closeness) == best}


def _is_id(name: str) -> bool:
    return any(words.means(kind, name) for kind in (words.SAMPLE_ID, words.PATIENT_OR_KIN))


def _are_names(cells: list[str]) -> bool:
    given = list(filter(None, cells))
    return len(set(given)) == len(given) and not all(map(str.isdigit, given))


def _best_column(matches: dict[str, Match]) -> tuple[str, Match] | None:
    def merit(name: str) -> tuple[int, bool, bool]:
        is_id = any(words.means(kind, name) for kind in (words.SAMPLE_ID, words.PATIENT))
        return matches[name].n_ids, bool(name) and is_id, words.means(words.SAMPLE, name)

    best = max(matches, key=merit, default=None)
    if best is None or not matches[best].n_ids:
        return None
    for name, match in matches.items():
        if merit(name) == merit(best) and match.rows != matches[best].rows:
            raise InputError(
                f"The sheet's '{best}' and '{name}' both hold the sample ids. Name one with id=."
            )
    return best, matches[best]


def _rows_of(
    sheet: Notes, key: str, match: Match, samples: list[str], needed: Collection[str]
) -> tuple[Notes, list[Finding]]:
    """The GDC lists a patient once for each treatment. Such rows count where they agree."""
    notes, unclear = {}, []
    for name, cells in sheet.items():
        differing = (
            sample
            for sample, rows in zip(samples, match.rows, strict=True)
            if len(rows) > 1 and len({cells[row] for row in rows}) > 1
        )
        sample = None if name == key else next(differing, None)
        if sample is None:
            notes[name] = [cells[rows[0]] if rows else "" for rows in match.rows]
        elif len(sheet) <= 2 or _matters(name, needed):
            raise InputError(
                f"The sheet has different rows for the sample '{sample}', with different values "
                f"of '{name}'. Keep one."
            )
        else:
            unclear.append(f"'{name}'")
    text = f"Left out of the sheet, as one sample's rows differ in them: {first_few(unclear)}."
    return notes, [Finding(text)] if unclear else []


def _matters(name: str, needed: Collection[str]) -> bool:
    is_named = any(find_name(wanted, [name]) is not None for wanted in needed)
    return is_named or any(words.means(kind, name) for kind in (words.LABEL, words.PATIENT_OR_KIN))


def _coverage(ids: list[str], match: Match, samples: list[str]) -> Iterator[Finding]:
    pairs = list(zip(samples, match.rows, strict=True))
    if lacking := [sample for sample, rows in pairs if not rows]:
        text = f"The sheet lacks {len(lacking):,} of the {len(samples):,} samples"
        yield Finding(f"{text}: {first_few(lacking, 10)}.", warning=True)
    used = {ids[row] for rows in match.rows for row in rows}
    if unused := [cell for cell in dict.fromkeys(ids) if cell and cell not in used]:
        yield Finding(
            f"In the sheet, but without values ({len(unused):,}): {first_few(unused, 3)}."
        )
    normal = [
        sample
        for sample, rows in pairs
        if rows and matching.is_normal_tissue(sample) and len(bare_id(ids[rows[0]]).split("-")) == 3
    ]
    if normal:
        yield Finding(
            f"{len(normal):,} samples are normal tissue by their barcodes, and get their "
            f"patient's row: {first_few(normal, 3)}. If the label describes the tumour, give a "
            "sheet of samples that leaves them out.",
            warning=True,
        )
