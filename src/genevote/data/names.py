"""Names of genes and samples."""

from collections.abc import Iterable


def distinct(names: Iterable[object]) -> list[str]:
    """Number each repeat of a name, without taking a name that is in use.

    >>> distinct(["TP53", "MYC", "TP53", "TP53"])
    ['TP53', 'MYC', 'TP53__2', 'TP53__3']
    """
    texts = [str(name) for name in names]
    taken, last_number, result = set(texts), dict[str, int](), []
    for text in texts:
        number = last_number.get(text, 0) + 1
        while number > 1 and f"{text}__{number}" in taken:
            number += 1
        last_number[text] = number
        result.append(text if number == 1 else f"{text}__{number}")
    return result


def numbered(prefix: str, count: int) -> list[str]:
    """Names for things that came without any."""
    return [f"{prefix}_{number}" for number in range(1, count + 1)]
