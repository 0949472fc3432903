"""The one gate that all input passes."""

from genevote.data.catalogue import CATALOGUE, read_catalogue
from genevote.data.cohort import Cohort
from genevote.data.replicates import group_replicates
from genevote.errors import unknown


def load_cohort(dataset: str) -> Cohort:
    """Read a catalogue data set.

    >>> load_cohort("colon").X.shape
    (62, 2000)
    """
    if dataset not in CATALOGUE:
        raise unknown("data set", dataset, CATALOGUE)
    return group_replicates(read_catalogue(dataset))
