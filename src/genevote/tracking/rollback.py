"""Restores an earlier champion."""

from dataclasses import dataclass

from mlflow.entities.model_registry import ModelVersion

from genevote.errors import InputError, first_few
from genevote.evaluation.promotion import standing_failures
from genevote.tracking.champion import (
    ALIAS,
    GAP,
    History,
    current_champion,
    history_of,
    move_champion,
    moves_of,
    notice_champion,
)
from genevote.tracking.promotion import evidence_of
from genevote.tracking.store import Store
from genevote.tracking.versions import all_versions, existing_model, find_version, split_reference


@dataclass(frozen=True)
class Rollback:
    """An earlier champion that was restored.

    Attributes
    ----------
    name : str
        The registered model.
    version : str
        The champion now.
    replaced : str or None
        The champion until then.

    Examples
    --------
    >>> gv.rollback("er").version  # doctest: +SKIP
    '1'
    """

    name: str
    version: str
    replaced: str | None


def roll_back(store: Store, reference: str) -> Rollback:
    """Restore the champion before this one, or the version that `reference` names."""
    name, which = split_reference(reference)
    notice_champion(store, existing_model(store, name))
    wanted = None if which in (None, ALIAS) else find_version(store, reference, ALIAS)
    with store.lock():
        model = existing_model(store, name)
        current = current_champion(model)
        versions = {str(v.version): v for v in all_versions(store) if v.name == name}
        history = history_of(store, model)
        earlier = _earlier_champions(history, current, versions)
        known = [
            number
            for number in sorted(versions, key=int)
            if number != current and (number in earlier or moves_of(versions[number]))
        ]
        if wanted is None:
            _check_last(name, earlier, known)
            history = earlier
        else:
            _check_wanted(store, wanted, current, earlier, known)
            history = _back_to(str(wanted.version), history, earlier, known)
        move_champion(store, model, history, "rollback")
    return Rollback(name, str(history[-1]), current)


def _earlier_champions(
    history: History, current: str | None, versions: dict[str, ModelVersion]
) -> History:
    """The history before the current champion, without the versions that were deleted."""
    earlier: History = []
    for number in history:
        if number is GAP:
            earlier.append(GAP)
        elif number in versions:
            if _came_unrecorded(versions[number]):
                earlier.append(GAP)
            earlier.append(number)
    while current and earlier[-1:] == [current]:
        earlier.pop()
    return earlier


def _came_unrecorded(version: ModelVersion) -> bool:
    """0.1.0 marked no gaps. There, a champion that was set outside left, but never arrived."""
    moves = moves_of(version)
    arrivals = [move for move in moves if move["to"] == str(version.version)]
    return bool(moves) and not any(move["action"] == "promote" for move in arrivals)


def _check_last(name: str, earlier: History, known: list[str]) -> None:
    if not earlier:
        raise InputError(f"{name} has had no earlier champion to go back to.")
    if earlier[-1] is GAP:
        raise InputError(
            f"The alias {name}@champion was moved outside genevote, perhaps more than once, so the "
            f"champion before is not known. Name it with version=. {_listed(known)}"
        )


def _check_wanted(
    store: Store, wanted: ModelVersion, current: str | None, earlier: History, known: list[str]
) -> None:
    """`version=` must not become a way around the checks of `promote`."""
    number = str(wanted.version)
    title = f"Version {number} of {wanted.name}"
    if number == current:
        raise InputError(f"{title} is the champion already. {_listed(known)}")
    if number in known:
        return
    if GAP not in earlier:
        raise InputError(f"{title} was never champion. Use `genevote promote`. {_listed(known)}")
    if failures := "; ".join(standing_failures(evidence_of(store, wanted))):
        raise InputError(
            f"{title} is not known to have been champion, and {failures}. Use `genevote promote`."
        )


def _back_to(number: str, history: History, earlier: History, known: list[str]) -> History:
    if number in earlier:
        return _up_to_last(number, earlier)
    if number in known:  # a rollback is being undone
        return [*history, number]
    return [*_up_to_last(GAP, earlier), number]


def _up_to_last(entry: str | None, history: History) -> History:
    return history[: len(history) - history[::-1].index(entry)]


def _listed(known: list[str]) -> str:
    return f"Known earlier champions: {first_few(known, 30) or 'none'}."
