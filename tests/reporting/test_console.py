import pytest
from support import quick_keys, simulated

from genevote import compare
from genevote.reporting.console import describe_comparison


@pytest.mark.parametrize("repeats", [1, 2])
def test_a_difference_that_few_folds_cannot_tell_comes_with_its_remedy(repeats):
    keys = quick_keys(arms=["auto", "svm_all_genes"], cv={"folds": 3, "repeats": repeats})
    printed = describe_comparison(compare(simulated(shift=3), **keys))
    assert "the data cannot tell the difference: svm_all_genes" in printed
    assert ("Raise cv.repeats" in printed) == (repeats == 1)
