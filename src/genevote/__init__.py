"""Cancer classification from gene expression, with honest nested cross-validation."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `genevote --help` and a served model load only what they need.
_EXPORTS = {
    "Arm": "config.own_arms",
    "AutoClassifier": "workflows.auto_classifier",
    "Cohort": "cohort.cohort",
    "EnsembleSelector": "estimators.ensemble",
    "InputError": "errors",
    "Model": "models.model",
    "PCASelector": "estimators.pca",
    "RedundancyFilter": "estimators.redundancy",
    "RidgeSelector": "estimators.ridge",
    "SVMRFESelector": "estimators.svm_rfe",
    "TargetCorrelationSelector": "estimators.target_correlation",
    "VarianceSelector": "estimators.variance",
    "WeightedVoteClassifier": "estimators.vote",
    "compare": "workflows.compare",
    "read_model": "models.storage",
    "load_cohort": "workflows.load",
    "run": "workflows.run",
    "sweep": "workflows.run",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'genevote' has no attribute {name!r}")
    return getattr(import_module(f"genevote.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
