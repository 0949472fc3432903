"""Each of a model's steps as formulas. An empty text stands for a missing value."""

from dataclasses import dataclass

import numpy as np

from genevote.models.alignment import Align
from genevote.models.ct import LAST_CYCLE, LATEST_CT, NOT_DETECTED
from genevote.models.explanation import linear_form
from genevote.models.model import Model
from genevote.models.ranks import NO_LEVELS, RankScorer
from genevote.models.references import Normalise
from genevote.models.scaling import Scaling
from genevote.models.steps import Log, Threshold
from genevote.reporting.workbook.blocks import Block, Cell, StepSheet
from genevote.reporting.workbook.cells import Formula

PASTED = "Samples"  # the sheet
LAST_PASTED_ROW = 300_000


@dataclass(frozen=True)
class Found:
    """The pasted values of the genes that the formulas read."""

    values: Block
    problems: Block  # per sample: genes that are absent, stand twice, or hold text
    panel: Block
    references: Block | None


def pasted(sample: str) -> str:
    return f"{PASTED}!${sample}$2:${sample}${LAST_PASTED_ROW}"


def number(value: float) -> str:
    return f"({float(value)!r})".upper()


def find_genes(sheet: StepSheet, model: Model) -> Found:
    sheet.add("Values that were pasted", ["count"], lambda c: f"COUNT({pasted(c.sample)})")
    genes = model.panel if model.checks.needs_total else model.genes
    cells = looked_up = _look_up(sheet, genes)
    if model.ct_sign:
        cells = _as_cts(sheet, cells, model.ct_sign)
    values = sheet.add(
        "Its values", genes, lambda c: f'IF(ISNUMBER({c.of(cells)}),{c.of(cells)},"")'
    )

    size = len(model.panel)  # which comes first
    panel_rows = Block(genes[:size], looked_up.rows[:size])

    def problem(c: Cell) -> str:
        span = cells.span(c.sample)
        return [
            f"SUMPRODUCT(--({panel_rows.constants(1)}=0))",
            f"SUMPRODUCT(--({looked_up.constants(1)}>1))",
            f'SUMPRODUCT(ISTEXT({span})*({span}<>"")*({span}<>"NA")*({span}<>"NaN"))',
        ][c.place]

    problems = sheet.add("Genes that are", ["absent", "there twice", "no number"], problem)

    def some(title: str, names: list[str]) -> Block:
        if names == genes:
            return values
        return sheet.add(title, names, lambda c: values.cell(c.sample, genes.index(names[c.place])))

    references = some("Reference genes", model.references) if model.references else None
    return Found(values, problems, some("Panel", model.panel), references)


def _look_up(sheet: StepSheet, genes: list[str]) -> Block:
    """By name, in any order. A name of digits may have been pasted as a number."""
    names, first = pasted("A"), sheet.next_row + 1
    places, counts = [], []
    for row in range(first, first + len(genes)):
        name = f'SUBSTITUTE(SUBSTITUTE(SUBSTITUTE($A{row},"~","~~"),"*","~*"),"?","~?")'
        as_number = (
            f"IFERROR(MATCH(VALUE($A{row}),{names},0),0)" if genes[row - first].isdigit() else "0"
        )
        places.append(Formula(f"IFERROR(MATCH({name},{names},0),{as_number})"))
        counts.append(Formula(f'COUNTIF({names},"="&{name})'))

    def cell(c: Cell) -> str:
        found = f"INDEX({pasted(c.sample)},{c['row']})"
        return f'IF({c["row"]}=0,"",IF(ISBLANK({found}),"",IFERROR({found},"error")))'

    return sheet.add("The model's genes, as pasted", genes, cell, {"row": places, "times": counts})


def _as_cts(sheet: StepSheet, cells: Block, sign: int) -> Block:
    """With the sign that they had in training, whichever they were pasted with."""

    def formula(c: Cell) -> str:
        cell = c.of(cells)
        if sign > 0:
            return f"IF(ISNUMBER({cell}),ABS({cell}),{cell})"
        ct = f"IF(AND({cell}>={LAST_CYCLE},{cell}<={LATEST_CT}),{NOT_DETECTED},ABS({cell}))"
        return f'IF(ISNUMBER({cell}),-{ct},IF({cell}="Undetermined",-{NOT_DETECTED},{cell}))'

    return sheet.add("As Cts", cells.names, formula)


def probabilities(sheet: StepSheet, model: Model, found: Found) -> Block:
    values = found.panel
    for step in model.steps[: model.steps.index(model.scorer) + 1]:
        match step:
            case Normalise() if found.references:
                values = _normalised(sheet, step, values, found.references)
            case Log():
                values = _logged(sheet, step, values)
            case Align():
                values = _aligned(sheet, step, values)
            case Scaling():
                values = _scaled(sheet, step, values)
            case RankScorer():
                values = _ranks(sheet, step, values)
    form, inputs = linear_form(model), values
    constants = dict(zip(_numbered("coefficient", model.classes), form.coefficients, strict=True))
    weighed = sheet.add("What is weighed", inputs.names, lambda c: c.of(inputs), constants)
    scores = sheet.add(
        "Scores",
        model.classes,
        lambda c: (
            f"{c['intercept']}+SUMPRODUCT({weighed.span(c.sample)},{weighed.constants(c.place)})"
        ),
        {"intercept": form.intercepts},
    )
    odds = sheet.add(
        "Odds", model.classes, lambda c: f"EXP({c.of(scores)}-MAX({scores.span(c.sample)}))"
    )
    return sheet.add(
        "Probabilities", model.classes, lambda c: f"{c.of(odds)}/SUM({odds.span(c.sample)})"
    )


def call(sheet: StepSheet, model: Model, chances: Block) -> Block:
    decide, classes = model.steps[-1], chances.span("$A")
    if not isinstance(decide, Threshold):

        def likeliest(c: Cell) -> str:
            span = chances.span(c.sample)
            return f"INDEX({classes},MATCH(MAX({span}),{span},0))"

        return sheet.add("The most probable class", ["call"], likeliest)

    def by_threshold(c: Cell) -> str:
        reaches = f"{chances.cell(c.sample, decide.positive)}>={c['cut-off']}"
        return f"INDEX({classes},IF({reaches},{decide.positive + 1},{2 - decide.positive}))"

    return sheet.add("The cut-off", ["call"], by_threshold, {"cut-off": [decide.lowest]})


def _numbered(title: str, names: list[str]) -> list[str]:
    return [f"{title} {place + 1}: {name}" for place, name in enumerate(names)]


def _normalised(sheet: StepSheet, step: Normalise, values: Block, references: Block) -> Block:
    logs = sheet.add(
        "References: ln(count / usual)",
        references.names,
        lambda c: f'IF(N({c.of(references)})>0,LN({c.of(references)}/{c["usual"]}),"")',
        {"usual": step.usual},
    )
    depth = sheet.add(
        "Depth, in millions",
        ["their geometric mean"],
        lambda c: f"IFERROR(EXP(AVERAGE({logs.span(c.sample)})),1)",
    )
    return _log2(sheet, values, step.pseudocount, depth)


def _logged(sheet: StepSheet, step: Log, values: Block) -> Block:
    if step.total is None:
        return _log2(sheet, values, step.pseudocount, None)
    total = number(step.total)
    depth = sheet.add(
        "Depth, in millions", ["of all genes"], lambda c: f"SUM({pasted(c.sample)})/{total}"
    )
    return _log2(sheet, values, step.pseudocount, depth)


def _log2(sheet: StepSheet, values: Block, pseudocount: float, depth: Block | None) -> Block:
    def formula(c: Cell) -> str:
        scaled = f"{c.of(values)}/{depth.cell(c.sample)}" if depth else c.of(values)
        return f'IFERROR(IF({c.of(values)}="","",LOG({number(pseudocount)}+MAX({scaled},0),2)),"")'

    return sheet.add("Logs", values.names, formula)


def _scaled(sheet: StepSheet, step: Scaling, values: Block, *, fills: bool = True) -> Block:
    def formula(c: Cell) -> str:
        value = f'IF({c.of(values)}="",{c["fill"]},{c.of(values)})'
        value = f"ASINH({value}/{number(step.cofactor)})" if step.cofactor else value
        scaled = f"({value}-{c['centre']})/{c['spread']}"
        return scaled if fills else f'IF({c.of(values)}="","",{scaled})'

    constants = {"fill": step.fill, "centre": step.offset, "spread": step.spread}
    return sheet.add("Scaled", values.names, formula, constants)


def _aligned(sheet: StepSheet, step: Align, values: Block) -> Block:
    scaled = _scaled(sheet, step.scaling, values, fills=False)

    def shift(c: Cell) -> str:
        level = f"-AVERAGE({scaled.span(c.sample)})" if step.removes_level else ""
        return f'IF({c.of(scaled)}="",0,{c["slope"]}*({c.of(scaled)}{level}-{c["centre"]}))'

    constants = {"slope": step.slopes, "centre": step.centres}
    shifts = sheet.add("Shifts from this laboratory's centre", values.names, shift, constants)
    own_place = {int(place): own for own, place in enumerate(step.places)}

    def aligned(c: Cell) -> str:
        value = c["midpoint"]
        if c.place in own_place:
            moved = shifts.cell(c.sample, own_place[c.place])
            value += f"+MAX(MIN({moved},{c['farthest']}),-{c['farthest']})"
        return f"{number(step.cofactor)}*SINH({value})" if step.cofactor else value

    names = np.full(len(step.midpoints), "(a gene that this laboratory lacks)", dtype=object)
    names[step.places] = values.names
    constants = {"midpoint": step.midpoints, "farthest": step.farthest}
    return sheet.add("On the training data's scale", list(names), aligned, constants)


def _ranks(sheet: StepSheet, step: RankScorer, values: Block) -> Block:
    """As `panel_ranks`: a comparison with a missing gene counts as it usually does."""
    size = len(values.names)
    usual = dict(zip(_numbered("usual sign of", values.names), step.usual_signs, strict=True))
    present = sheet.add("Has a value", values.names, lambda c: f'IF({c.of(values)}="",0,1)', usual)
    filled = sheet.add("Or else 0", values.names, lambda c: f"N({c.of(values)})")

    def formula(c: Cell) -> str:
        known = f"{c.of(present)}*{present.span(c.sample)}"
        signs = f"SIGN({c.of(filled)}-{filled.span(c.sample)})"
        return f"SUMPRODUCT({known}*{signs}+(1-{known})*{present.constants(c.place)})/{2 * size}"

    constants = {"level": step.levels, "usual rank": step.usual_ranks}
    ranks = sheet.add("Ranks, from -1/2 to 1/2", values.names, formula, constants)
    return _with_levels_in_gaps(sheet, ranks, present)


def _with_levels_in_gaps(sheet: StepSheet, ranks: Block, present: Block) -> Block:
    """As `RankScorer.inputs`. The constants are those beside the ranks."""
    levels, usual = ranks.constants(0), ranks.constants(1)

    def lead(c: Cell) -> str:
        others = present.span(c.sample)
        return f"{c.of(present)}*SUMPRODUCT({others}*(INDEX({levels},{c.place + 1})-{levels}))"

    known = sheet.add("Lead in level over the genes that have a value", ranks.names, lead)
    strength = sheet.add(
        "How strongly the sample shows the levels",
        ["by least squares, times the share of known comparisons"],
        lambda c: (
            f"SUMPRODUCT({levels}*({ranks.span(c.sample)}-{usual}))"
            f"/(SUMPRODUCT({levels},{known.span(c.sample)})+{number(NO_LEVELS)})"
            f"*AVERAGE({present.span(c.sample)})^2"
        ),
    )

    def formula(c: Cell) -> str:
        whole = f"{len(ranks.names)}*INDEX({levels},{c.place + 1})-SUM({levels})"
        return f"{c.of(ranks)}+{strength.cell(c.sample)}*({whole}-{c.of(known)})"

    return sheet.add("Ranks, with the levels in the gaps", ranks.names, formula)
