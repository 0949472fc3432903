import numpy as np
import pandas as pd
import pytest

from genevote import Cohort


def reads(n_genes, rng):
    return rng.poisson(rng.lognormal(5, 2, n_genes) * rng.lognormal(0, 0.4, (20, n_genes))) * 1.0


def intensities(n_genes, rng):
    return 45 + rng.lognormal(6, 1, n_genes) * rng.lognormal(0, 0.4, (20, n_genes))


def estimated(counts, rng):
    """As from Salmon: some genes share reads with others."""
    return counts * np.where(
        rng.random(counts.shape[1]) < 0.5, rng.normal(1, 0.02, counts.shape), 1
    )


KINDS = {
    "reads": (lambda rng: reads(60, rng), "log_cpm"),
    "estimated reads": (lambda rng: estimated(reads(300, rng), rng).round(3), "log_cpm"),
    "scaled reads": (lambda rng: reads(9000, rng) * rng.normal(1, 0.1, (20, 9000)), "log_cpm"),
    "deep fractional reads": (lambda rng: 3000.7 * (1 + reads(300, rng)), "log_cpm"),
    "TPM": (lambda rng: (c := reads(3000, rng)) / c.sum(axis=1, keepdims=True) * 1e6, "none"),
    "logs": (lambda rng: np.log2(1 + reads(300, rng)), "none"),
    "intensities": (lambda rng: intensities(300, rng), "none"),
    "rounded intensities": (lambda rng: intensities(300, rng).round(), "none"),
    "a whole faint array": (lambda rng: (intensities(3000, rng) / 9).round(), "none"),
    "floored intensities": (lambda rng: (intensities(300, rng) / 20).round().clip(10), "none"),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_counts_are_told_from_other_values(kind, seed):
    make, transform = KINDS[kind]
    assert Cohort(pd.DataFrame(make(np.random.default_rng(seed)))).transform_used == transform


def test_an_arrays_probes_have_no_counts():
    X = pd.DataFrame(reads(60, np.random.default_rng(0)))
    assert Cohort(X.add_suffix("_at")).transform_used == "none"
