"""From a config to its cohort: one data set, or several studies."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from genevote.cohort.cohort import Cohort
from genevote.cohort.covariates import with_covariates
from genevote.cohort.gene_roles import with_gene_roles
from genevote.cohort.labels import with_labels
from genevote.cohort.studies import joined
from genevote.config.schema import RunConfig
from genevote.errors import InputError
from genevote.io.candidates import with_candidates
from genevote.io.load import read_cohort
from genevote.io.memory import IN_MEMORY, Source
from genevote.io.options import CohortOptions
from genevote.keys import checked

Sources = Mapping[str, Source]  # by what stands for each in a config
AFTER_JOINING = {"classes", "positive", "candidates", "include"}  # as one study may lack a class


def cohort_of(config: RunConfig, sources: Sources) -> Cohort:
    if not config.studies:
        return read_cohort(_source(str(config.dataset), sources), config, config.cv.split)
    shared = config.model_dump(include=set(CohortOptions.model_fields) - AFTER_JOINING)
    studies = {}
    for number, (entry, name) in enumerate(_study_names(config.studies).items()):
        keys = shared | config.study_keys.get(entry, {})
        if config.sheets and config.sheets[number] not in ("", "null", "none"):
            keys["sheet"] = config.sheets[number]
        source = _source(keys.pop("dataset", entry), sources)
        try:
            studies[name] = read_cohort(source, checked(CohortOptions, keys))
            if studies[name].y is None:
                raise InputError("It has no labels. Name them with label=, or give sheets=.")
        except InputError as error:
            raise InputError(f"The study {name}: {error}") from error
    cohort = with_labels(joined(studies), None, config.classes, config.positive)
    cohort = with_gene_roles(with_covariates(cohort, None), config.include, None)
    if config.candidates:
        return with_candidates(cohort, config.candidates, config.encoding)
    return cohort


def _study_names(entries: list[str]) -> dict[str, str]:
    """Each file's name without its endings, and with its folder's where two are alike."""
    paths = {entry: Path(entry.removesuffix(IN_MEMORY).removesuffix(".gz")) for entry in entries}
    counts = Counter(path.stem for path in paths.values())
    names = {
        entry: path.stem if counts[path.stem] == 1 else f"{path.parent.name}-{path.name}"
        for entry, path in paths.items()
    }
    if len(set(names.values())) < max(len(entries), 2):
        raise InputError("studies= needs two or more, each once and with a name of its own.")
    return names


def _source(dataset: str, sources: Sources) -> Source:
    if dataset.endswith(IN_MEMORY) and dataset not in sources:
        raise InputError(
            "This run's data were passed in Python, and no copy was kept. Pass them again, as in "
            "genevote.run(data, resume=...) or genevote.run(data, experiment=...)."
        )
    return sources.get(dataset, dataset)
