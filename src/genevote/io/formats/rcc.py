"""NanoString's RCC file: the counts of one lane."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa

from genevote.cohort.cohort import Finding
from genevote.cohort.names import cleaned
from genevote.errors import InputError, first_few
from genevote.io.formats.one_sample import Measured, filled, numbers
from genevote.io.formats.text import Row, check_length, fitted, lines, split_rows
from genevote.io.options import FileOptions

FIRST_LINE = "<Header>"
# miRNA panels number the class, and PlexSet gives each of a lane's samples its own: Endogenous3s.
GENE_CLASS = re.compile(r"(?:endogenous|housekeeping)(?:(\d)s|\d*)", re.IGNORECASE)
CONTROL_CLASS = re.compile(r"positive|negative|ligation|spike|binding|purif", re.IGNORECASE)
NOTES = {
    "sample id": ("Sample_Attributes", "ID"),
    "cartridge": ("Lane_Attributes", "CartridgeID"),
    "codeset": ("Sample_Attributes", "GeneRLF"),
}


def read(path: Path, options: FileOptions) -> Measured:
    check_length(lines(path, options.encoding), 1)
    sections = _sections(path, options.encoding)
    header, *rows = sections["Code_Summary"] or [[]]
    if [name.lower().replace(" ", "") for name in header] != [
        "codeclass",
        "name",
        "accession",
        "count",
    ]:
        raise InputError("It lacks an RCC file's table of CodeClass, Name, Accession and Count.")
    samples: dict[str, list[Row]] = defaultdict(list)
    others = []
    for row in fitted(rows, len(header), pad=True):
        if match := GENE_CLASS.fullmatch(row[0]):
            samples[match[1] or ""].append(row)
        else:
            others.append(row[0])
    if not samples:
        raise InputError("It has no Endogenous or Housekeeping probe.")
    genes, values = _counts([samples[key] for key in sorted(samples)], options.decimal)
    text = "The values are NanoString's counts"
    if controls := list(filter(CONTROL_CLASS.match, others)):
        text += f", without {len(controls):,} control probes: {first_few(dict.fromkeys(controls))}"
    findings = [Finding(f"{text}.")]
    if unknown := [name for name in dict.fromkeys(others) if name not in controls]:
        text = f"Probes of these classes are left out, as no genes: {first_few(unknown)}."
        findings.append(Finding(text, warning=True))
    attributes = {(name, row[0]): row[1] for name in sections for row in sections[name] if row[1:]}
    notes = {name: attributes.get(place, "") for name, place in NOTES.items()}
    return Measured(genes, values, tuple(findings), is_counts=True, notes=notes)


def _sections(path: Path, encoding: str | None) -> dict[str, list[Row]]:
    sections: dict[str, list[Row]] = defaultdict(list)
    name = ""
    for line in lines(path, encoding):
        row = filled(next(split_rows([line], _separator(line))))
        if tag := re.fullmatch(r"<(/?)(\w+)>", row[0]):
            name = "" if tag[1] else tag[2]
        else:
            sections[name].append(row)
    if name == "Code_Summary":
        raise InputError("It is cut off before the line </Code_Summary>. Copy it again.")
    return sections


def _separator(line: str) -> str:
    """A comma, unless a spreadsheet has saved the file."""
    found = re.search(r"[,;\t]", line)
    return found[0] if found else ","


def _counts(samples: list[list[Row]], decimal: str | None) -> tuple[pa.Array, np.ndarray]:
    """A PlexSet lane lists each sample's genes in another order."""
    if len(samples) > 1:
        samples = [sorted(rows, key=lambda row: row[1]) for rows in samples]
    # A miRNA's name may end in |0.014, which is a factor for its background.
    names = [[cleaned(row[1].partition("|")[0]) for row in rows] for rows in samples]
    if any(others != names[0] for others in names):
        raise InputError("Its PlexSet samples have different genes. Export it again.")
    genes = pa.array(names[0])
    cells = (pa.array([row[3] for row in rows]) for rows in samples)
    return genes, np.array([numbers(column, genes, decimal) for column in cells])
