"""`genevote results`."""

from pydantic import Field

from genevote.keys import Strict, Text, checked, key_help
from genevote.workflows.output import data_stdout
from genevote.workflows.results import newest_results, page_file


class Keys(Strict):
    output: Text = Field(
        "results.md",
        description="the page to write; its figure and the papers' tables go beside it",
    )


def describe_keys() -> str:
    return key_help(Keys)


def execute(typed: dict[str, str]) -> None:
    output = page_file(checked(Keys, typed).output or "results.md")
    for file, content in newest_results(output).items():
        if file.is_standard_output:
            data_stdout().write(content.decode())
            continue
        with file.writing() as draft:
            draft.write_bytes(content)
        print(f"Wrote {file.path}")
