import re

import numpy as np
import pytest
from scipy.special import logit
from support import laboratory, quick_keys

from genevote import InputError, compare, predict

ARMS = ["auto", "portable", "svm_all_genes", "elastic_net", "pcc_paper"]


@pytest.fixture(scope="module")
def models():
    result = compare(laboratory([20, 20]), **quick_keys(arms=ARMS, max_genes=4))
    return {name: arm.model for name, arm in result.arms.items()}


def parts(text):
    return {
        gene: (side, float(size)) for gene, side, size in re.findall(r"(\S+) (\w+) \((.+?)\)", text)
    }


@pytest.mark.parametrize("arm", ["auto", "svm_all_genes", "elastic_net"])
def test_a_genes_part_is_what_the_call_loses_at_that_genes_mean(models, arm):
    model, sample = models[arm], laboratory([1, 1], seed=1).X[:1]
    call = model.predict(sample, explain=True).iloc[0]
    found, column = parts(call["top_genes"]), f"p_{call['predicted']}"
    sizes = [abs(size) for _, size in found.values()]
    assert len(found) >= 4 and sizes == sorted(sizes, reverse=True)
    for gene, (side, size) in found.items():
        without = model.predict(sample.assign(**{gene: np.nan}))[column].item()
        assert size == pytest.approx(logit(call[column]) - logit(without), abs=0.006)
        assert (side == "high") == (sample[gene].item() > model.example()[gene].item())


def test_portable_and_adapted_models_name_the_genes_that_they_have(models):
    new = laboratory([10, 10], "logs")
    for model in (models["portable"], models["auto"].adapt(new.X)):
        for text in predict(model, new.X, explain=True)["top_genes"]:
            assert parts(text) and set(parts(text)) <= set(model.panel)


def test_a_tree_has_no_weights(models):
    with pytest.raises(InputError, match="not linear"):
        models["pcc_paper"].predict(laboratory([1, 1]).X, explain=True)
