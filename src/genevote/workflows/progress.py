"""The progress bar."""

import sys

from tqdm import tqdm

BAR = "{desc} {percentage:3.0f}%|{bar:30}| {n}/{total} fits, {elapsed} gone, {remaining} left"


def progress_bar(title: str, total: int, done: int = 0) -> tqdm:
    return tqdm(
        total=total,
        initial=done,
        desc=title,
        bar_format=BAR,
        smoothing=0,
        leave=False,
        mininterval=0.5 if sys.stderr.isatty() else 5,
    )
