"""From the arms' fits on all samples to their models."""

from collections.abc import Mapping
from dataclasses import replace

from genevote.cohort.cohort import Cohort
from genevote.cohort.gene_identity import genes_of, symbols_of
from genevote.evaluation.fitting import ArmFit
from genevote.evaluation.operating_point import assumed_shares
from genevote.evaluation.settings import Plan
from genevote.models.building import ModelBuilder
from genevote.models.covariates import Covariates
from genevote.models.gene_matching import with_synonyms
from genevote.models.model import Model


def final_models(cohort: Cohort, plan: Plan, fits: Mapping[str, ArmFit]) -> dict[str, Model]:
    """One for each arm of the plan."""
    names, targets = list(map(str, cohort.X.columns)), plan.targets
    builder = ModelBuilder(cohort.raw, cohort.codes, names, cohort.classes, cohort.transform_used)
    covariates = Covariates.of(cohort.covariate_levels, cohort.samples.metadata.covariates)
    symbols, genes = symbols_of(cohort), genes_of(cohort)
    models = {}
    for arm in plan.arms:
        fit = fits[arm.name]
        model = builder.model(fit.genes, fit.steps, fit.normalise)
        model = replace(
            model,
            covariate_columns=covariates if arm.with_covariates else Covariates(),
            class_shares=assumed_shares(arm, targets, cohort.samples),
            has_stated_prevalence=targets.prevalence is not None,
            positive=cohort.positive_class,
            sensitivity=targets.sensitivity,
            specificity=targets.specificity,
            symbols=symbols[model.genes].tolist(),
        )
        models[arm.name] = with_synonyms(model, names, genes)
    return models
