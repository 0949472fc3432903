import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from genevote import InputError
from genevote.models.storage import load_predictor

# Written from simulated samples by release 0.1.0. Never write these files again.
STORED = Path(__file__).with_name("format_1")


@pytest.mark.parametrize("arm", ["auto", "efsm_tuned", "pcc_tuned", "svm_all_genes"])
def test_a_model_in_format_1_gives_the_calls_that_it_gave(arm):
    calls = load_predictor(STORED / arm).predict(pd.read_csv(STORED / "samples.csv", index_col=0))
    expected = pd.read_csv(STORED / arm / "calls.csv", index_col=0, keep_default_na=False)
    pd.testing.assert_frame_equal(calls, expected, check_dtype=False)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    folder = shutil.copytree(STORED / "auto", tmp_path / "model")
    (folder / "model.json").write_text(json.dumps({"format_version": 99, "genevote_version": "9"}))
    with pytest.raises(InputError, match="Upgrade genevote"):
        load_predictor(folder)
