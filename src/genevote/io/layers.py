"""Chooses among the matrices or columns that one file holds, which is what `layer=` is for."""

from collections.abc import Sequence

from genevote.cohort.cohort import Finding
from genevote.cohort.names import find_name
from genevote.errors import InputError, first_few, unknown


def chosen_layer(names: Sequence[str], asked: str | None, default: str | None) -> str:
    if asked:
        if (place := find_name(asked, names)) is None:
            raise unknown("layer", asked, names)
        return names[place]
    if default is None and len(names) > 1:
        raise InputError(
            f"It holds several sets of values: {first_few(names, 12)}. Name one with layer=."
        )
    return default or names[0]


def layer_finding(chosen: str, names: Sequence[str], owner: str = "its") -> Finding:
    others = [f"'{name}'" for name in names if name != chosen]
    if not others:
        return Finding(f"The values are {owner} '{chosen}'.")
    return Finding(
        f"Not samples: {first_few(others, 8)}. The values are {owner} '{chosen}'; layer= names "
        "another."
    )
