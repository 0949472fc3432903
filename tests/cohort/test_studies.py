import pandas as pd
import pytest
from conftest import folder_from

from genevote import load_cohort


@pytest.mark.parametrize("task", ["bladder_invasion", "prostate_tumour", "tumour_site"])
@pytest.mark.slow
def test_real_cohorts_keep_their_genes_and_are_not_stopped(task):
    paths = sorted((folder_from("GENEVOTE_TEST_STUDIES") / task).glob("*.csv.gz"))
    assert paths
    for path in paths:
        cohort = load_cohort(path)
        lost = set(pd.read_csv(path, nrows=0).columns[2:]) - set(cohort.X)
        assert lost <= {"--Control"}, path.name
        assert not any(finding.stops_a_run for finding in cohort.findings), path.name
