"""The model's input checks as formulas, so that the workbook makes no call where it would not."""

from genevote.models.model import Model
from genevote.models.scale_check import NO_LIMIT, ScaleCheck
from genevote.reporting.workbook.blocks import Block, StepSheet
from genevote.reporting.workbook.formulas import Found, number, pasted

Rules = dict[str, str]  # each reason with its test, in which @ stands for the sample's column
SHARE_FOR_A_TOTAL = 0.9  # of the training data's genes


def verdict(sheet: StepSheet, model: Model, found: Found) -> Block:
    """For each sample, the first reason why it gets no call, or an empty text."""
    rules = _on_genes(model, found)
    if model.checks.scale:
        values = pasted("@") if model.checks.needs_total else found.values.span("@")
        rules |= _on_scale(model.checks.scale, values)
    tests = list(rules.values())
    broken = sheet.add(
        "Checks: 1 if it is so",
        list(rules),
        lambda c: f"IF({tests[c.place].replace('@', c.sample)},1,0)",
    )
    return sheet.add(
        "Why there is no call",
        ["reason"],
        lambda c: f'IFERROR(INDEX({broken.span("$A")},MATCH(1,{broken.span(c.sample)},0)),"")',
    )


def _on_genes(model: Model, found: Found) -> Rules:
    checks, size, panel = model.checks, len(model.panel), found.panel.span("@")
    absent, twice, text = (found.problems.cell("@", place) for place in range(3))
    rules = {
        "genes of the panel are not in column A": f"{absent}/{size}>{number(checks.most_absent)}",
        "a gene stands twice in column A": f"{twice}>0",
        "a gene's value is not a number": f"{text}>0",
        "too many of the panel's genes have no value": (
            f"({size}-COUNT({panel}))/{size}>{number(checks.most_gaps)}"
        ),
    }
    if checks.most_ties < NO_LIMIT:
        count = f"COUNT({panel})"
        ties = f"SUMPRODUCT(ISNUMBER({panel})*COUNTIF({panel},{panel}))-{count}"
        rules["all or nearly all of the genes have the same value"] = (
            f"IF({count}<2,TRUE,({ties})/({count}*({count}-1))>{number(checks.most_ties)})"
        )
    if model.normalise and found.references:
        n_references = len(model.references)
        rules["most of the reference genes have no count"] = (
            f'{n_references}-COUNTIF({found.references.span("@")},">0")>'
            f"{number(model.normalise.most_lacking * n_references)}"
        )
    if checks.needs_total:
        count, needed = f"COUNT({pasted('@')})", len(model.genes)
        rules[f"the total needs the counts of the model's {needed:,} genes, and of no others"] = (
            f"OR({count}<{number(SHARE_FOR_A_TOTAL * needed)},{count}>{needed})"
        )
    return rules


def _on_scale(scale: ScaleCheck, values: str) -> Rules:
    """As `ScaleCheck.objections`. SUMIF and COUNTIF pass over the gaps."""
    count = f"MAX(COUNT({values}),1)"
    level = f'(SUMIF({values},">0")-SUMIF({values},"<0"))/{count}'
    too_low = f"{level}<{number(scale.lowest_level)}"
    if scale.highest_log is not None:
        too_low = f"OR({level}=0,AND({too_low},MAX({values})<{number(scale.highest_log)}))"
    rules = {"its values are far below the training data's, as logs are below raw values": too_low}
    if scale.highest_level is not None:
        rules["its values are far above the training data's, as raw values are above logs"] = (
            f"{level}>{number(scale.highest_level)}"
        )
    shares = {
        "it has negative values, and the training data had none": ('"<0"', scale.most_negatives),
        "many of its values are 0, unlike the training data's": ("0", scale.most_zeros),
    }
    for reason, (test, most) in shares.items():
        if most < NO_LIMIT:
            rules[reason] = f"COUNTIF({values},{test})/{count}>{number(most)}"
    if scale.most_fractions < NO_LIMIT:
        # MOD would fail on a gap. MID(1/2,2,1) is the decimal sign in any language.
        fractions = f"SUMPRODUCT(ISNUMBER({values})*ISNUMBER(FIND(MID(1/2,2,1),{values})))"
        rules["its values are not whole numbers, and the model needs raw counts"] = (
            f"{fractions}/{count}>{number(scale.most_fractions)}"
        )
    return rules
