"""`genevote results`."""

from pydantic import Field

from genevote.keys import Strict, Text, checked, key_help
from genevote.workflows.output import data_stdout
from genevote.workflows.results import newest_results, page_file


class Keys(Strict):
    output: Text = Field("results.md", description="the page to write")


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    output = page_file(checked(Keys, typed).output or "results.md")
    page = newest_results()
    if output.is_standard_output:
        data_stdout().write(page)
        return
    with output.writing() as draft:
        draft.write_text(page, encoding="utf-8")
    print(f"Wrote {output.path}")
