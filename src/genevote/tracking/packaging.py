"""A model as an MLflow artifact that runs without this package installed."""

import json
import platform
import shutil
import warnings
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import mlflow.pyfunc
import numpy as np
import pandas as pd
from mlflow.models import ModelSignature
from mlflow.types.schema import AnyType, ColSpec, Schema

import genevote
from genevote.errors import InputError
from genevote.models import storage
from genevote.models.assumptions import describe_cut_off, describe_probabilities
from genevote.models.model import Model
from genevote.models.replay import TOLERANCE
from genevote.tracking import loader
from genevote.tracking.runs import Run

SERVING_PACKAGES = ("mlflow", "numpy", "pandas", "scipy")
LONGEST_EXAMPLE = 2000  # genes; MLflow takes seconds to check a longer one
MOST_SYNONYMS = 3000  # each slows every request
SERVING_MODULES = (
    "__init__.py",
    "arrays.py",
    "errors.py",
    "importing.py",
    "cohort/__init__.py",
    "cohort/covariate_values.py",
    "cohort/gene_names.py",
    "cohort/names.py",
    "cohort/transform.py",
    "cohort/vocabulary.py",
    "models/*.py",
    "spreadsheet.py",
)
DATA_FOLDER = "predictor"


def save_model(model: Model, destination: Path, samples: pd.DataFrame) -> None:
    """Write the artifact, and see that it reads back and calls these samples as the model does."""
    with TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*An input example was not provided")
        data, code = Path(scratch, DATA_FOLDER), Path(scratch, "genevote_model.py")
        packages = storage.write_model(model, data)
        _copy_serving_code(data / loader.RUNTIME_FOLDER / "genevote")
        shutil.copyfile(loader.__file__, code)
        mlflow.pyfunc.save_model(
            destination,
            loader_module=code.stem,
            data_path=data,
            code_paths=[str(code)],
            signature=_signature(model),
            input_example=model.example() if len(model.genes) <= LONGEST_EXAMPLE else None,
            conda_env=_environment([*SERVING_PACKAGES, *packages]),
            metadata={
                "genevote_format_version": storage.FORMAT_VERSION,
                "probabilities": describe_probabilities(model),
                "cut_off": describe_cut_off(model),
            },
        )
    _check_reloaded(storage.read_model(destination / "data" / DATA_FOLDER), model, samples)


def list_model(run: Run, saved: Path) -> None:
    """Fills the Models column of the UI's table of runs."""
    entry = {
        "run_id": run.id,
        "artifact_path": saved.name,
        "utc_time_created": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}",
        "flavors": {"python_function": {}},
    }
    run.log(tags={"mlflow.log-model.history": json.dumps([entry])})


def _check_reloaded(reloaded: Model, model: Model, samples: pd.DataFrame) -> None:
    ours, theirs = model.predict(samples), reloaded.predict(samples)
    expected, found = ours.select_dtypes("number"), theirs.select_dtypes("number")
    is_close = np.allclose(found, expected, rtol=0, atol=TOLERANCE, equal_nan=True)
    if not is_close or not ours["predicted"].equals(theirs["predicted"]):
        raise InputError(
            "A model gives other calls once it is stored and loaded, so nothing is registered. "
            "Leave its arm out."
        )


def _environment(packages: list[str]) -> dict[str, object]:
    """Spelled out: MLflow would take seconds to infer it, and pin this unpublished package."""
    pins = [f"{name}=={version(name)}" for name in dict.fromkeys(packages)]
    dependencies = [f"python={platform.python_version()}", "pip", {"pip": pins}]
    return {"name": "genevote", "channels": ["conda-forge"], "dependencies": dependencies}


def _signature(model: Model) -> ModelSignature:
    # The model checks its own input. MLflow's check of required doubles would refuse integers,
    # and answer one missing gene with the names of all.
    # MLflow drops any column that is not listed, so the genes' other names are listed too.
    others = model.synonyms.of_genes(model.genes) if model.synonyms else []
    names = [*model.genes, *model.covariates, *(others if len(others) <= MOST_SYNONYMS else [])]
    inputs = [ColSpec(AnyType(), gene, required=False) for gene in dict.fromkeys(names)]
    probabilities = [ColSpec("double", f"p_{name}") for name in model.classes]
    outputs = [ColSpec("string", "predicted"), *probabilities, ColSpec("string", "warning")]
    return ModelSignature(Schema([*inputs]), Schema([*outputs]))


def _copy_serving_code(destination: Path) -> None:
    package = Path(genevote.__file__).parent
    for pattern in SERVING_MODULES:
        for source in package.glob(pattern):
            target = destination / source.relative_to(package)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
