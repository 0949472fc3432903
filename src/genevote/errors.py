"""The one error that users see, and the wording that its messages share."""

import errno
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from difflib import get_close_matches

FULL_DATABASE = "database or disk is full"  # SQLite's words
FULL_DISK = (os.strerror(errno.ENOSPC), "quota exceeded", FULL_DATABASE)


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


def causes(error: BaseException) -> list[BaseException]:
    """The error, and those that led to it."""
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain


def is_disk_full(error: BaseException) -> bool:
    """By the text, which is all that a worker, a server or `shutil.copytree` passes on."""
    return any(words in str(cause) for cause in causes(error) for words in FULL_DISK)


@contextmanager
def machine_failures() -> Iterator[None]:
    """Gives one message for a lack of memory or disk space, which can strike anywhere."""
    try:
        yield
    except InputError:
        raise
    except (BrokenExecutor, MemoryError) as error:
        killed = "A worker process was killed, most likely for lack of memory"
        cause = "Memory ran out" if isinstance(error, MemoryError) else killed
        raise InputError(f"{cause}. Use a lower n_jobs=, or free some memory.") from error
    except Exception as error:
        if not is_disk_full(error):
            raise
        raise InputError(f"{_full_disk(error)} is full. Free some space.") from error


def _full_disk(error: BaseException) -> str:
    for cause in causes(error):
        if FULL_DATABASE in str(cause):
            return "The disk of the MLflow database"
        if isinstance(cause, OSError) and cause.filename:
            return f"The disk of {cause.filename2 or cause.filename}"
    return "The disk of the temporary folder (TMPDIR), or of the redirected output,"
