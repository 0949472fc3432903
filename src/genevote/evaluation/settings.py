"""The typed settings of a nested comparison."""

from pkgutil import resolve_name
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from genevote.arms.recipe import Params, Recipe
from genevote.errors import unknown
from genevote.estimators.gene_counts import gene_count
from genevote.keys import Strict, Text

Value = bool | int | float | str | None


class Parameter(Strict):
    """A fixed value, and the range or the choices that a tuned arm searches in its place."""

    value: Value
    low: int | float | None = None
    high: int | float | None = None
    log: bool = False
    whole: bool = False
    genes: bool = False  # whole numbers of genes; a bound with a decimal point is a share of them
    choices: list[Value] | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.low is None and self.high is None:
            return self
        if self.low is None or self.high is None or self.choices:
            raise ValueError("give both low and high, or choices alone")
        comparable = not self.genes or type(self.low) is type(self.high)
        if comparable and self.low > self.high:
            raise ValueError(f"low ({self.low}) is above high ({self.high})")
        if self.whole and (self.low % 1 or self.high % 1):
            raise ValueError("low and high must be whole numbers")
        if self.log and self.low <= 0:
            raise ValueError("a log range must start above 0")
        return self


class ArmConfig(Strict):
    """One way to go from training samples to a model."""

    name: str
    recipe: str
    estimator: Any = None  # for the recipe of a user's pipeline, in an `Opaque`
    source: str = ""  # where a user defined it, for messages
    summary: str = ""  # for the report's methods paragraph
    params: dict[str, Parameter]
    params_key: str  # where in the config the parameters stand
    tuned: bool = False
    searched: list[str] | None = None  # the parameters that it searches; else all that have a range
    twin: str | None = None
    baseline: str | None = None  # the arm over which its gain in AUC is reported
    # From its inner out-of-fold predictions. A slope alone leaves the calls as they are.
    calibration: Literal["slope", "slope_and_offsets"] | None = None
    with_covariates: bool = False
    precedence: int = 0
    leads_across_studies: bool = False  # with studies=, it is the challenger
    alias: str | None = None  # that its newest version carries
    sorted_classes: bool = False
    doubling_cost: float = Field(default=0.0, ge=0)  # added to the objective as the panel doubles

    @model_validator(mode="after")
    def _check_searched(self) -> Self:
        for name in self.searched or []:
            if name not in self.params:
                raise unknown("searched parameter", name, self.params)
        return self

    @property
    def fixed_values(self) -> Params:
        return {key: parameter.value for key, parameter in self.params.items()}

    def fixed_params(self, n_genes: int) -> Params:
        """The fixed values. Our selectors take a share of the genes, and others need a count."""
        values = self.fixed_values
        for key, parameter in self.params.items():
            if self.estimator and parameter.genes and isinstance(parameter.value, float):
                values[key] = gene_count(parameter.value, n_genes)
        return values

    def load_recipe(self) -> Recipe:
        arguments = [] if self.estimator is None else [self.estimator.estimator]
        return resolve_name(self.recipe)(*arguments)


class CrossValidation(Strict):
    folds: int = Field(ge=2, description="outer folds")
    repeats: int = Field(ge=1, le=1000, description="times that the outer folds are drawn")
    inner_folds: int = Field(ge=2, description="folds on which each trial is scored")
    split: Text = Field(default=None, description="a column whose values are left out in turn")


class Search(Strict):
    trials: int = Field(ge=1, description="trials in each search")
    prune: bool = Field(description="drop a trial as soon as it trails the median")
    sampler: str = Field(description="a class in optuna.samplers")
    sampler_options: dict[str, Any] = Field(description="the sampler's arguments")


class Targets(Strict):
    """The operating point that the user asks for."""

    sensitivity: float | None = Field(
        default=None, gt=0, lt=1, description="set the cut-off to find this share of positives"
    )
    specificity: float | None = Field(
        default=None, gt=0, lt=1, description="or to clear this share of negatives"
    )
    prevalence: float | None = Field(
        default=None, gt=0, lt=1, description="the share of positives where the test will be used"
    )

    @model_validator(mode="after")
    def _check_one_target(self) -> Self:
        if self.sensitivity and self.specificity:
            raise ValueError("one cut-off can aim at sensitivity= or specificity=, so keep one")
        return self

    @property
    def any(self) -> bool:
        return bool(self.sensitivity or self.specificity or self.prevalence)


class Plan(Strict):
    """All that decides a comparison's results, besides the data."""

    arms: list[ArmConfig]
    cv: CrossValidation
    search: Search
    seed: int
    challenger: str
    permutations: int
    targets: Targets = Targets()
    max_genes: int | None = None
