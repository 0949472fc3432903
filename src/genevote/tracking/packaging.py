"""A predictor as an MLflow model that runs without this package installed."""

import platform
import shutil
import warnings
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import mlflow.pyfunc
from mlflow.models import ModelSignature
from mlflow.types.schema import AnyType, ColSpec, Schema

import genevote
from genevote.models import storage
from genevote.models.predictor import Predictor
from genevote.tracking import loader

SERVING_PACKAGES = ("mlflow", "numpy", "pandas", "scikit-learn", "scipy", "skops")
LONGEST_EXAMPLE = 2000  # genes; MLflow takes seconds to check a longer one
SERVING_MODULES = (
    "*.py",
    "models/*.py",
    "cohort/__init__.py",
    "cohort/gene_names.py",
    "cohort/transform.py",
)


def save_model(predictor: Predictor, destination: Path) -> None:
    with TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*An input example was not provided")
        data, code = Path(scratch, "predictor"), Path(scratch, "genevote_loader.py")
        storage.save_predictor(predictor, data)
        _copy_serving_code(data / loader.RUNTIME_FOLDER / "genevote")
        shutil.copyfile(loader.__file__, code)
        mlflow.pyfunc.save_model(
            destination,
            loader_module=code.stem,
            data_path=data,
            code_paths=[str(code)],
            signature=_signature(predictor),
            input_example=predictor.example() if len(predictor.genes) <= LONGEST_EXAMPLE else None,
            conda_env=_environment(),
            metadata={"genevote_format_version": storage.FORMAT_VERSION},
        )


def _environment() -> dict[str, object]:
    """Spelled out: MLflow would take seconds to infer it, and pin this unpublished package."""
    pins = [f"{name}=={version(name)}" for name in SERVING_PACKAGES]
    dependencies = [f"python={platform.python_version()}", "pip", {"pip": pins}]
    return {"name": "genevote", "channels": ["conda-forge"], "dependencies": dependencies}


def _signature(predictor: Predictor) -> ModelSignature:
    # The predictor checks its own input. MLflow's check of required doubles would refuse integers,
    # and answer one missing gene with the names of all.
    inputs = [ColSpec(AnyType(), gene, required=False) for gene in predictor.genes.tolist()]
    probabilities = [ColSpec("double", f"p_{name}") for name in predictor.classes]
    outputs = [ColSpec("string", "predicted"), *probabilities, ColSpec("string", "warning")]
    return ModelSignature(Schema([*inputs]), Schema([*outputs]))


def _copy_serving_code(destination: Path) -> None:
    package = Path(genevote.__file__).parent
    for pattern in SERVING_MODULES:
        for source in package.glob(pattern):
            target = destination / source.relative_to(package)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
