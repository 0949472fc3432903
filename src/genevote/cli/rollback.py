"""`genevote rollback`."""

from genevote.keys import checked, key_help
from genevote.workflows.registry import RollbackKeys, rollback


def describe_keys() -> str:
    return key_help(RollbackKeys)


def execute(typed: dict[str, str]) -> None:
    move = rollback(checked(RollbackKeys, typed).reference)
    replaced = f", in place of {move.replaced}" if move.replaced else ""
    print(f"{move.name}@champion is version {move.version} again{replaced}.")
