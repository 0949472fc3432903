"""Cancer classification from gene expression, with honest nested cross-validation."""

from typing import TYPE_CHECKING, Any

from genevote.importing import quickly_imported

__version__ = "0.2.0"

# Imported on first use, so that `genevote --help` and a served model load only what they need.
_EXPORTS = {
    "AutoClassifier": "workflows.auto_classifier",
    "Arm": "config.own_arms",
    "ArmResult": "evaluation.results",
    "Cohort": "cohort.cohort",
    "Comparison": "workflows.comparison",
    "EnsembleSelector": "estimators.ensemble",
    "InputError": "errors",
    "LoggedAdaptation": "tracking.adaptation",
    "LoggedComparison": "workflows.comparison",
    "LoggedValidation": "tracking.validation",
    "Model": "models.model",
    "PCASelector": "estimators.pca",
    "Promotion": "tracking.promotion",
    "PromotionRefused": "tracking.promotion",
    "PortableClassifier": "workflows.portable_classifier",
    "RedundancyFilter": "estimators.redundancy",
    "RidgeSelector": "estimators.ridge",
    "Rollback": "tracking.rollback",
    "SVMRFESelector": "estimators.svm_rfe",
    "Sweep": "workflows.comparison",
    "TargetCorrelationSelector": "estimators.target_correlation",
    "VarianceSelector": "estimators.variance",
    "WeightedVoteClassifier": "estimators.vote",
    "adapt": "workflows.adapt",
    "compare": "workflows.compare",
    "export": "workflows.export",
    "list_models": "workflows.registry",
    "load_cohort": "workflows.load",
    "load_model": "workflows.predict",
    "predict": "workflows.predict",
    "promote": "workflows.registry",
    "read_model": "models.storage",
    "rollback": "workflows.registry",
    "run": "workflows.run",
    "sweep": "workflows.run",
    "validate": "workflows.validate",
}

if TYPE_CHECKING:  # the same names, for editors and type checkers
    from genevote.cohort.cohort import Cohort as Cohort
    from genevote.config.own_arms import Arm as Arm
    from genevote.errors import InputError as InputError
    from genevote.estimators.ensemble import EnsembleSelector as EnsembleSelector
    from genevote.estimators.pca import PCASelector as PCASelector
    from genevote.estimators.redundancy import RedundancyFilter as RedundancyFilter
    from genevote.estimators.ridge import RidgeSelector as RidgeSelector
    from genevote.estimators.svm_rfe import SVMRFESelector as SVMRFESelector
    from genevote.estimators.target_correlation import (
        TargetCorrelationSelector as TargetCorrelationSelector,
    )
    from genevote.estimators.variance import VarianceSelector as VarianceSelector
    from genevote.estimators.vote import WeightedVoteClassifier as WeightedVoteClassifier
    from genevote.evaluation.results import ArmResult as ArmResult
    from genevote.models.model import Model as Model
    from genevote.models.storage import read_model as read_model
    from genevote.tracking.adaptation import LoggedAdaptation as LoggedAdaptation
    from genevote.tracking.promotion import Promotion as Promotion
    from genevote.tracking.promotion import PromotionRefused as PromotionRefused
    from genevote.tracking.rollback import Rollback as Rollback
    from genevote.tracking.validation import LoggedValidation as LoggedValidation
    from genevote.workflows.adapt import adapt as adapt
    from genevote.workflows.auto_classifier import AutoClassifier as AutoClassifier
    from genevote.workflows.compare import compare as compare
    from genevote.workflows.comparison import Comparison as Comparison
    from genevote.workflows.comparison import LoggedComparison as LoggedComparison
    from genevote.workflows.comparison import Sweep as Sweep
    from genevote.workflows.export import export as export
    from genevote.workflows.load import load_cohort as load_cohort
    from genevote.workflows.portable_classifier import PortableClassifier as PortableClassifier
    from genevote.workflows.predict import load_model as load_model
    from genevote.workflows.predict import predict as predict
    from genevote.workflows.registry import list_models as list_models
    from genevote.workflows.registry import promote as promote
    from genevote.workflows.registry import rollback as rollback
    from genevote.workflows.run import run as run
    from genevote.workflows.run import sweep as sweep
    from genevote.workflows.validate import validate as validate
else:  # hidden from type checkers, for which it would make any misspelt name valid
    __all__ = list(_EXPORTS)

    def __getattr__(name: str) -> Any:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'genevote' has no attribute {name!r}")
        return getattr(quickly_imported(f"genevote.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return list(_EXPORTS)
