"""The largest input that genevote takes."""

import psutil

from genevote.errors import InputError

MOST_SAMPLES, MOST_GENES, MOST_VALUES = 20_000, 250_000, 10**9
ANNOTATION_ALLOWANCE = 200  # rows and columns of a raw table that may turn out not to be data
BYTES_PER_VALUE = 32  # at the peak of reading and checking


def check_size(n_samples: int, n_genes: int) -> None:
    found = f"at least {n_samples:,} samples × {n_genes:,} genes"
    if n_samples > MOST_SAMPLES or n_genes > MOST_GENES or n_samples * n_genes > MOST_VALUES:
        raise InputError(
            f"The table is too large: {found}. The limits are {MOST_SAMPLES:,} samples, "
            f"{MOST_GENES:,} genes and {MOST_VALUES:,} values. Take a subset."
        )


def check_table_size(n_rows: int, n_columns: int) -> None:
    """The check before reading, when it is not yet known which side holds the samples."""
    shorter, longer = sorted((n_rows, n_columns))
    check_size(max(shorter - ANNOTATION_ALLOWANCE, 1), max(longer - ANNOTATION_ALLOWANCE, 1))


def check_memory(n_values: int) -> None:
    needed, free = n_values * BYTES_PER_VALUE, psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"Reading {n_values:,} values needs about {needed / 1e9:.0f} GB of memory, and "
            f"{free / 1e9:.0f} GB are free. Take a subset, or use a larger machine."
        )
