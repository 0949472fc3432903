"""The one error that users see, and the wording that its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """A user's mistake. The message names the cause and the remedy."""


def first_few(names: Iterable[object], limit: int = 5) -> str:
    """List the first names and count the rest.

    >>> first_few("abcdefg")
    'a, b, c, d, e and 2 more'
    """
    texts = [str(name)[:60] for name in names]
    rest = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + rest


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest of them."""
    choices = list(known)
    nearest = get_close_matches(name, choices, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {first_few(choices, 30)}.")


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A user's output file, with its folder made."""
    path = path.expanduser()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Choose another output=."
        ) from error
