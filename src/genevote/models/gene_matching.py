"""Gives a model its synonyms, and a whole file the model's names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.gene_identity import genes_of, identify, mean_by_gene, other_names
from genevote.cohort.gene_names import comparable
from genevote.errors import first_few
from genevote.models.model import Model
from genevote.models.synonyms import Synonyms

TOPIC = "gene ids"


def with_synonyms(model: Model, names: Sequence[str], genes: Sequence[str]) -> Model:
    """`genes` holds the approved symbol of each of the training data's `names`, or nothing."""
    markers = model.class_summary.genes if model.class_summary else []
    needed = {*model.genes, *model.training.sentinels, *markers}
    pairs = zip(names, genes, strict=True)
    synonyms = {name: other_names(gene) for name, gene in pairs if gene and name in needed}
    return replace(model, synonyms=Synonyms.of(synonyms))


def names_of(model: Model) -> list[str]:
    """Every name under which one of its genes may come."""
    return [*model.genes, *_synonyms(model).of_genes(model.genes)]


def in_the_models_names(model: Model, cohort: Cohort) -> Cohort:
    """The cohort with the model's genes under its own names too, and a word on what was matched."""
    if (signed := model.with_usual_sign(cohort.raw)) is not cohort.raw:
        cohort = replace(cohort, X=pd.DataFrame(signed, cohort.X.index, cohort.X.columns))
    offered = list(map(str, cohort.X.columns))
    if set(model.genes) <= set(offered):
        return cohort
    synonyms = _synonyms(model)
    matches = synonyms.matches(offered)
    sources = {gene: [offered[place] for place in places] for gene, places in matches.items()}
    unclear = [gene for gene in model.genes if len(sources.get(gene, [])) > 1]
    X = synonyms.apply(cohort.X)
    if cohort.annotation is not None:
        probes = _probes(synonyms, cohort, found={*offered, *matches})
        columns = [name for names in probes.values() for name in names]
        genes = [gene for gene, names in probes.items() for _ in names]
        X = pd.concat([X, mean_by_gene(cohort.X[columns], genes)], axis=1) if probes else X
        sources |= probes
    matched = [gene for gene in model.genes if gene in X and gene in sources]
    present = {comparable(str(name)) for name in X.columns}
    lost = [gene for gene in model.genes if comparable(gene) not in present and gene not in unclear]
    return replace(cohort, X=X).noting(*_findings(model, matched, unclear, lost, sources))


def _probes(synonyms: Synonyms, cohort: Cohort, found: set[str]) -> dict[str, list[str]]:
    """For each gene that was not found by a name, the columns that are annotated with it."""
    columns = defaultdict(list)
    for name, gene in zip(cohort.X.columns, genes_of(cohort), strict=True):
        columns[comparable(gene)].append(name)
    symbols = (names.split(";")[0] for names in synonyms.names)
    return {
        gene: columns[symbol]
        for gene, symbol in zip(synonyms.genes, symbols, strict=True)
        if gene not in found and symbol and symbol in columns
    }


def _synonyms(model: Model) -> Synonyms:
    """A model of format 1 stored none, so they come from today's list of genes."""
    if model.synonyms is not None:
        return model.synonyms
    names = list(dict.fromkeys([*model.genes, *model.training.sentinels]))
    pairs = zip(names, identify(names), strict=True)
    return Synonyms.of({name: other_names(gene) for name, gene in pairs if gene})


def _findings(
    model: Model,
    matched: list[str],
    unclear: list[str],
    lost: list[str],
    sources: dict[str, list[str]],
) -> list[Finding]:
    total, findings = f"of the model's {len(model.genes):,} genes", []
    if matched:
        pairs = first_few((f"{gene} = {_source(sources[gene])}" for gene in matched), 8)
        text = f"Matched {len(matched):,} {total} under other ids: {pairs}."
        findings.append(Finding(text, topic=TOPIC))
    if unclear:
        pairs = first_few(f"{gene} ({' or '.join(sources[gene])})" for gene in unclear)
        text = f"Lost {len(unclear):,} {total}, as several columns could be each: {pairs}."
        findings.append(Finding(text, warning=True, topic=TOPIC))
    if lost:
        text = f"Lost {len(lost):,} {total}, which the file lacks: {first_few(lost, 8)}."
        findings.append(Finding(text, warning=True, topic=TOPIC))
    return findings


def _source(columns: list[str]) -> str:
    return columns[0] if len(columns) == 1 else f"the mean of {len(columns)} probes"
