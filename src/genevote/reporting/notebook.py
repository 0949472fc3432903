"""How a result shows itself, in a notebook and at a prompt."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

import pandas as pd

from genevote.cohort.cohort import Finding
from genevote.evaluation.results import Comparison
from genevote.reporting import console

# Keeps a notebook from reading a name between two dollar signs as a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


@dataclass(frozen=True, eq=False)
class Summary:
    title: str
    tables: list[pd.DataFrame]
    lines: list[str]
    link: str | None = None  # to its run

    def text(self) -> str:
        link = [f"Run: {self.link}"] if self.link else []
        tables = map(console.text_table, self.tables)
        return "\n".join([self.title, *tables, *dict.fromkeys(self.lines), *link])

    def html(self) -> str:
        parts = [f"<p><strong>{escape(self.title)}</strong></p>"]
        parts += [table.to_html(index=False, border=0, escape=True) for table in self.tables]
        parts += [f"<p>{escape(line)}</p>" for line in dict.fromkeys(self.lines)]
        if self.link:
            parts.append(f'<p><a href="{escape(self.link)}">The run in MLflow</a></p>')
        return f'<div class="{NO_FORMULAS}">{"".join(parts)}</div>'


def warnings_of(findings: Iterable[Finding]) -> list[str]:
    return [f"Warning: {found.text}" for found in findings if found.warning or found.is_caveat]


def comparison_summary(comparison: Comparison) -> Summary:
    lines = [*console.comparison_notes(comparison), *warnings_of(comparison.cohort.findings)]
    return Summary(
        console.describe_cohort(comparison.cohort), [console.arms_table(comparison)], lines
    )
