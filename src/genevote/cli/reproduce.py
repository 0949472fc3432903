"""`genevote reproduce`."""

import pandas as pd

from genevote.cli.printer import Printer
from genevote.keys import checked, key_help
from genevote.reporting.console import text_table
from genevote.reporting.paper_pages import HEADLINES, TITLES
from genevote.reporting.paper_tables import LEGEND
from genevote.workflows.reproduce import ReproduceKeys, reproduce


class PaperPrinter(Printer):
    def paper_finished(self, paper: str, cells: pd.DataFrame) -> None:
        title, headline = HEADLINES[paper]
        print(f"\n{TITLES[paper]}. {title}:\n{text_table(headline(cells))}", flush=True)


def describe_keys() -> str:
    return key_help(ReproduceKeys)


def execute(typed: dict[str, str]) -> None:
    result = reproduce(checked(ReproduceKeys, typed), PaperPrinter(), adopts_run=True)
    print(f"\n{LEGEND} The run holds every table and figure.\nRun: {result.link}")
    if result.missing:
        print(f"Missing: {', '.join(result.missing)}")
