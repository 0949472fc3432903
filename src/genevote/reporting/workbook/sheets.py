"""The workbook's sheets."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.worksheet.worksheet import Worksheet

from genevote import __version__
from genevote.errors import InputError
from genevote.models.assumptions import describe_cut_off, describe_probabilities
from genevote.models.explanation import linear_form
from genevote.models.model import Model
from genevote.reporting.numbers import Scores, scores_table
from genevote.reporting.workbook import formulas, refusals
from genevote.reporting.workbook.blocks import N_SAMPLES, SAMPLE_COLUMNS, StepSheet
from genevote.reporting.workbook.cells import Formula, put_table, wrap

AUTHOR = "genevote"
MOST_GENES = 1024  # of a panel, as a gene takes about a hundred formulas
MOST_RANKED_GENES = 256  # as each is compared with each


def check_exportable(model: Model) -> None:
    if model.covariates or model.scorer.is_users_own or model.scorer.as_linear() is None:
        raise InputError(
            "export writes the formulas of auto and portable, adapted or not, and this version is "
            "of another kind. Name one of theirs: `genevote models` lists them."
        )
    most = MOST_RANKED_GENES if model.scorer.uses_order_alone else MOST_GENES
    if len(model.panel) > most:
        raise InputError(
            f"This model has {len(model.panel):,} genes, and a workbook takes {most:,} at most. "
            "Export a version of auto or portable with a shorter panel."
        )


def write_workbook(
    model: Model, facts: Mapping[str, str], evidence: Sequence[Scores], path: Path
) -> None:
    book = Workbook()
    book.properties.creator = book.properties.lastModifiedBy = AUTHOR
    about, samples, calls, genes, scores, steps = (
        book.create_sheet(name)
        for name in ("About", formulas.PASTED, "Calls", "Genes", "Evidence", "Steps")
    )
    book.remove(book.worksheets[0])
    put_table(about, [["genevote", "For research use only"], *_about(model, facts)], [22, 110])
    wrap(about)
    header = ["gene", *(f"sample {number + 1}" for number in range(N_SAMPLES))]
    put_table(samples, [header, *([gene] for gene in model.genes)], [24, *[12] * N_SAMPLES])
    _calls(calls, StepSheet(steps), model)
    put_table(genes, _genes(model), [24, 14, 22, 12, 22, 30])
    wrap(genes)
    put_table(scores, _evidence(evidence), [28, *[34] * len(evidence)])
    wrap(scores)
    book.save(path)


def is_untouched_workbook(path: Path) -> bool:
    """Once a person has saved it, it may hold their samples or notes."""
    try:
        book = load_workbook(path, read_only=True)
        rows = book[formulas.PASTED].iter_rows(min_row=2, min_col=2, values_only=True)
        is_empty = all(value is None for row in rows for value in row)
        book.close()
    except Exception:  # whatever keeps it from being read, it is no file of ours
        return False
    return is_empty and book.properties.lastModifiedBy == AUTHOR


def _about(model: Model, facts: Mapping[str, str]) -> list[list[str]]:
    values = "On the scale of the training data."
    if model.adaptation:
        values = "On the scale of the samples that the model was adapted on."
    if model.references:
        values = "Raw counts of the panel and of the reference genes."
    if model.checks.needs_total:
        values = "Raw counts of every gene that the sheet lists, and of no other."
    if not model.depends_on_scale:
        values = "Counts, CPM, intensities or their logs: only the order within a sample counts."
    if model.ct_sign:
        values = "Cts, with either sign."
    rows = {
        **facts,
        "Classes": ", ".join(model.classes),
        "Cut-off": describe_cut_off(model),
        "Probabilities": describe_probabilities(model),
        "How to use it": (
            f"On the sheet {formulas.PASTED}, put one sample in each column, beside the genes. Or "
            "paste a whole table over A1, with the genes in column A, in any order and named as "
            "they are here. Read the result on the sheet Calls. Steps holds the formulas."
        ),
        "Values": f"{values} Leave a missing value empty.",
        "Limit": (
            "Each sample is checked alone. Only `genevote predict`, on a whole file, notices "
            "another platform that has the same scale. Validate in your own laboratory."
        ),
        "Written by": f"genevote {__version__}",
    }
    return [list(row) for row in rows.items()]


def _calls(sheet: Worksheet, steps: StepSheet, model: Model) -> None:
    found = formulas.find_genes(steps, model)
    reason = refusals.verdict(steps, model, found)
    chances = formulas.probabilities(steps, model, found)
    call = formulas.call(steps, model, chances)
    rows: list[list[Any]] = [["sample", "call", *(f"p_{n}" for n in model.classes), "warning"]]
    for sample in SAMPLE_COLUMNS:
        why, size = f"Steps!{reason.cell(sample)}", len(model.panel)
        gaps = f"({size}-COUNT(Steps!{found.panel.span(sample)}))"
        missing = f'IF({gaps}=0,"",{gaps}&" of {size} values are missing")'
        results = [call.cell(sample), *(chances.cell(sample, n) for n in range(len(model.classes)))]
        cells = [
            f'{formulas.PASTED}!{sample}1&""',
            *(f'IF({why}="",Steps!{result},"")' for result in results),
            f'IF({why}<>"","no call: "&{why},{missing})',
        ]
        rows.append([Formula(f'IF(Steps!{sample}2=0,"",{cell})') for cell in cells])
    notes = [[], [describe_probabilities(model)], [describe_cut_off(model)]]
    put_table(sheet, [*rows, *notes], [24, 18, *[14] * len(model.classes), 80])
    for row in sheet.iter_rows(2, 1 + N_SAMPLES, 3, 2 + len(model.classes)):
        for cell in row:
            cell.number_format = "0.0000"


def _genes(model: Model) -> list[list[str]]:
    levels = linear_form(model).coefficients[:, model.panel_places]
    if model.class_summary:  # a weight's sign need not be the gene's own direction
        levels = model.class_summary.means[:, model.panel_places]
    gaps = levels - levels.mean(axis=0)
    directions = {}
    for gene, gap in zip(model.panel, gaps.T, strict=True):
        code = gap.argmax() if len(gap) == 2 else abs(gap).argmax()
        directions[gene] = f"{'higher' if gap[code] > 0 else 'lower'} in {model.classes[code]}"
    roles = dict.fromkeys(model.panel, "panel")
    for gene in model.references:
        roles[gene] = "panel and reference" if gene in roles else "reference"
    rows = [["gene", "symbol", "Ensembl id", "Entrez id", "role", "direction"]]
    for gene, symbol in zip(roles, model.symbols_of(list(roles)), strict=True):
        ids = model.synonyms.ids_of(gene) if model.synonyms else ["", ""]
        rows.append([gene, symbol, *ids, roles[gene], directions.get(gene, "")])
    return rows


def _evidence(evidence: Sequence[Scores]) -> list[list[str]]:
    if not evidence:
        return [["No score of this version is known. Validate it."]]
    table = scores_table(evidence)
    return [list(table.columns), *table.to_numpy().tolist()]
