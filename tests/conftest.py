import gc
import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

from genevote.cli.main import MLFLOW_DEFAULTS

os.environ.update(MLFLOW_DEFAULTS)  # before a test imports MLflow
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # each core has a test already
gc.set_threshold(100_000)  # a pass over MLflow's and scikit-learn's objects takes long
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Unfinished runs' folds go here, and matplotlib keeps its font list where it was."""
    import matplotlib

    os.environ["MPLCONFIGDIR"] = matplotlib.get_cachedir()
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def blank_reports():
    """For tests of something else: a small run spends most of its time on the report's figures."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(
            "genevote.tracking.comparison.write_report",
            lambda comparison, folder, facts: (folder / "report.html").touch(),
        )
        monkeypatch.setattr(
            "genevote.tracking.validation.write_validation_report",
            lambda *arguments: (arguments[-1] / "report.html").touch(),
        )
        yield


def folder_from(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} does not name a folder with the public files")
    return Path(os.environ[variable])


@pytest.fixture
def catalogue():
    return folder_from("GENEVOTE_DATA_DIR")


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Made once and copied, because MLflow takes seconds to create one."""
    from mlflow import MlflowClient

    path = tmp_path_factory.mktemp("template") / "mlflow.db"
    MlflowClient(f"sqlite:///{path}").search_registered_models()
    return path


@pytest.fixture
def workspace(tmp_path, empty_database, monkeypatch):
    from support import Workspace

    return Workspace(tmp_path, empty_database, monkeypatch)


@pytest.fixture(scope="module")
def shared_workspace(tmp_path_factory, empty_database):
    from support import Workspace

    with pytest.MonkeyPatch.context() as monkeypatch:
        yield Workspace(tmp_path_factory.mktemp("work"), empty_database, monkeypatch)


@pytest.fixture
def released_store(tmp_path, monkeypatch):
    """A working folder that 0.1.0 wrote elsewhere. make_store_0_1_0.py lists what is in it."""
    with tarfile.open(Path(__file__).parent / "tracking" / "store_0_1_0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    return tmp_path


@pytest.fixture
def real_files():
    return folder_from("GENEVOTE_TEST_FILES")
