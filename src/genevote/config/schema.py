"""The typed config of one run."""

import re
from pathlib import Path
from typing import Any, Self

from omegaconf import OmegaConf
from pydantic import Field, field_validator, model_validator

from genevote.cohort.cohort import Cohort
from genevote.config import own_arms
from genevote.config.search_path import escaped
from genevote.errors import InputError, first_few, unknown
from genevote.evaluation.settings import (
    ArmConfig,
    CrossValidation,
    Parameter,
    Plan,
    Search,
    Targets,
)
from genevote.io.catalogue import CATALOGUE
from genevote.io.options import CohortOptions
from genevote.keys import Names, Strict, Text, checked, dotted


class Compute(Strict):
    dask: bool
    address: Text = Field(description="with compute=dask: a scheduler to join")

    @model_validator(mode="after")
    def _check_backend(self) -> Self:
        if self.address and not self.dask:
            raise ValueError("an address needs compute=dask")
        return self


class RunConfig(Targets, CohortOptions):
    dataset: Text = Field(
        description="a file or a catalogue name; several, with commas, are a sweep"
    )
    studies: Names = Field(None, description="several data sets, each left out in turn")
    sheets: Names = Field(None, description="with studies=: a sheet for each, or none")
    experiment: Text = Field(None, description="a named experiment, or the path of a YAML file")
    arms: Names = Field(description="the arms to compare")
    challenger: Text = Field(
        None,
        description="the arm that gets the alias; else auto, or with studies= portable",
    )
    name: Text = Field(None, description="the registered model; else named after the data")
    max_genes: int | None = Field(
        default=None, ge=1, description="the most genes of each arm that chooses its own"
    )
    permutations: int = Field(
        ge=0, le=100_000, description="label permutations of the challenger, for a p-value"
    )
    seed: int = Field(ge=0, description="decides the folds and the searches")
    cv: CrossValidation
    search: Search
    n_jobs: int | None = Field(description="worker processes; else every core that memory allows")
    compute: Compute
    skip_missing: bool = Field(False, description="let a sweep go on without a download that fails")
    store_samples: bool | None = Field(
        None,
        description="log models that keep patients' values; else not those of your own data to a "
        "remote store",
    )

    arm: dict[str, dict[str, Any]]
    parameters: dict[str, dict[str, Any]]  # efsm, pcc, ...: in the config, each is a top-level key
    study_keys: dict[str, dict[str, Any]] = Field(default={})  # from conf/dataset/
    estimators: dict[str, Any] = Field(default={}, exclude=True)  # of the arms from Python

    @field_validator("n_jobs")
    @classmethod
    def _check_workers(cls, n_jobs: int | None) -> int | None:
        if n_jobs is not None and n_jobs < 1 and n_jobs != -1:
            raise ValueError("it must be 1 or more")
        return None if n_jobs == -1 else n_jobs

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str | None) -> str | None:
        if name is not None and model_name(name) != name:
            raise ValueError(
                f"a model's name has letters, digits, _ . and -, as {model_name(name)}"
            )
        return name

    @model_validator(mode="after")
    def _check_studies(self) -> Self:
        if self.studies and (self.dataset or self.cv.split):
            raise ValueError("studies= takes the place of dataset= and cv.split=")
        if self.studies and self.reference:
            raise ValueError("reference= has no effect with studies=, which are joined as logs")
        if self.sheets and len(self.sheets) != len(self.studies or []):
            raise ValueError("sheets= needs one entry for each of studies=")
        return self

    def plan(self) -> Plan:
        if not self.arms:
            raise InputError("arms= is empty. Name at least one arm.")
        arms = [self.load_arm(name) for name in self._arm_names()]
        if self.challenger and self.challenger not in self._arm_names():
            raise InputError(
                f"challenger={self.challenger} is not in arms=[{','.join(self.arms)}]. Add it."
            )
        if not self.covariates and (arm := next((a for a in arms if a.with_covariates), None)):
            raise InputError(f"The arm {arm.name} needs clinical columns. Add covariates=[...].")
        if not any(arm.load_recipe().chooses_genes for arm in arms):
            for key in (key for key in ("max_genes", "include") if getattr(self, key)):
                raise InputError(
                    f"{key}= would have no effect, as it cannot steer the genes of "
                    f"{first_few(self.arms)}. Add an arm such as auto."
                )
        challenger = self.challenger or max(arms, key=self._precedence).name
        return Plan(
            arms=arms,
            cv=self.cv,
            search=self.search,
            seed=self.seed,
            challenger=challenger,
            permutations=self.permutations,
            targets=Targets(**self.model_dump(include=set(Targets.model_fields))),
            max_genes=self.max_genes,
        )

    def _arm_names(self) -> list[str]:
        clinical = [name for name, arm in self.arm.items() if arm.get("with_covariates")]
        return list(dict.fromkeys([*(self.arms or []), *(clinical if self.covariates else [])]))

    def _precedence(self, arm: ArmConfig) -> tuple[bool, int]:
        return bool(self.studies) and arm.leads_across_studies, arm.precedence

    def known_arms(self) -> list[str]:
        return list(dict.fromkeys([*self.arm, *own_arms.estimator_files()]))

    def load_arm(self, name: str) -> ArmConfig:
        base = name if name in self.arm else name.removesuffix(own_arms.FIXED)
        if base in self.arm and "recipe" not in self.arm[base]:
            return own_arms.load(name, base, self.arm[base], self.estimators.get(base))
        if name not in self.arm:
            raise InputError(
                f"{unknown('arm', name, self.known_arms())} Your own is conf/arm/{base}.yaml, in "
                f"{Path.cwd()}."
            )
        settings = dict(self.arm[name])
        across_studies = settings.pop("with_studies", {})
        settings |= across_studies if self.studies else {}
        key, inherited = settings["params"], settings.pop("inherits", None)
        params = {
            param: checked(Parameter, _as_parameter(setting), f"{group}.{param}.")
            for group in filter(None, [inherited, key])
            for param, setting in self.parameters[group].items()
        }
        settings |= {"name": name, "params": params, "params_key": key}
        arm = checked(ArmConfig, settings, f"arm.{name}.")
        if self.max_genes and arm.load_recipe().chooses_genes:
            capped = params | {"max_genes": Parameter(value=self.max_genes)}
            return arm.model_copy(update={"params": capped})
        return arm

    def registered_name(self, cohort: Cohort) -> str:
        if self.name or self.dataset in CATALOGUE:
            return self.name or cohort.name
        stem = Path(cohort.name.removesuffix(".gz")).stem
        return model_name(f"{stem}-{getattr(cohort.y, 'name', '')}")

    def withheld_arms(self, *, is_remote: bool) -> list[str]:
        """The arms that are scored, but whose models are neither logged nor registered."""
        is_harmless = self.dataset in CATALOGUE or not is_remote
        if self.store_samples or (self.store_samples is None and is_harmless):
            return []
        return [
            arm.name
            for arm in self.plan().arms
            if arm.load_recipe().keeps_samples(arm.fixed_values)
        ]

    def headline(self) -> dict[str, Any]:
        """The keys that are logged as params."""
        return dict(
            dotted(self.model_dump(exclude={"arm", "parameters", "study_keys"}, exclude_none=True))
        )

    def swept_values(self) -> dict[str, str]:
        """Every key that a sweep can vary, as text."""
        return {key: str(value) for key, value in dotted(self.resolved())}

    def resolved(self) -> dict[str, Any]:
        """The whole config."""
        keys = self.model_dump(exclude={"parameters", "experiment"})
        return keys | self.parameters

    def as_experiment(self) -> str:
        """A file that `experiment=` reads back."""
        return OmegaConf.to_yaml(escaped(self.resolved()))


def model_name(text: str) -> str:
    """A name that is safe in a model URI and in a registry query."""
    return re.sub(r"[^\w.-]+", "_", text).strip(".")[:200] or "model"


def _as_parameter(setting: Any) -> Any:
    """`efsm.max_depth=3` fixes the value, for the tuned arm too."""
    return setting if isinstance(setting, dict) else {"value": setting}
