"""From the words of a command line to keys and their text."""

from genevote.errors import InputError


def split_arguments(words: list[str]) -> dict[str, str]:
    """Read `key=value`, and `--key value`, which is how `mlflow run` hands on `-P key=value`.

    >>> split_arguments(["dataset=colon", "--cv.folds", "3"])
    {'dataset': 'colon', 'cv.folds': '3'}
    """
    keys, remaining = {}, iter(words)
    for word in remaining:
        key, equals, text = word.partition("=")
        value = text if equals else next(remaining, None) if word.startswith("--") else None
        if value is None:
            raise InputError(
                f"Expected key=value, but got '{word}'. Put quotes around a value with spaces."
            )
        keys[key.lstrip("-+")] = value
    return keys
