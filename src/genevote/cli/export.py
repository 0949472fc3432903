"""`genevote export`."""

from genevote.keys import checked, key_help
from genevote.workflows.export import ExportKeys, export_version


def describe_keys() -> str:
    return (
        f"{key_help(ExportKeys)}\n\nA name alone means its champion, or without one its challenger."
    )


def execute(typed: dict[str, str]) -> None:
    path, title = export_version(checked(ExportKeys, typed))
    print(f"Wrote {path} for {title}. Paste samples on its sheet Samples, and read Calls.")
