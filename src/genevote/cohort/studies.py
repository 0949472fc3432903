"""Several studies as one cohort, joined on their genes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

import pandas as pd

from genevote.cohort.cohort import Cohort, Finding
from genevote.cohort.gene_identity import genes_of, mean_by_gene
from genevote.cohort.patient_ids import barcode_patient
from genevote.cohort.replicates import group_replicates, linked, repeats
from genevote.errors import InputError, first_few

STUDY = "study"


def joined(studies: Mapping[str, Cohort]) -> Cohort:
    """Each study keeps its own transform, and becomes one outer fold."""
    tables = _on_shared_genes(studies)
    ids = [sample for study in studies.values() for sample in study.sample_ids]
    names = [name for name, study in studies.items() for _ in study.sample_ids]
    own_ids = [f"{name}:{sample}" for name, sample in zip(names, ids, strict=True)]
    index = pd.Index(ids if len(set(ids)) == len(ids) else own_ids, name="sample")

    def stacked(columns: list[list[str]], name: str) -> pd.Series:
        return pd.Series([cell for column in columns for cell in column], index, name=name)

    units = [[f"{name}:{unit}" for unit in study.units] for name, study in studies.items()]
    first = next(iter(studies.values()))
    cohort = Cohort(
        pd.concat(tables).set_axis(index),
        stacked([study.labels for study in studies.values()], str(getattr(first.y, "name", ""))),
        stacked(units, "patients within studies"),
        name="+".join(studies),
        folds=pd.Series(names, index, name=STUDY),
        patients=stacked([_patients(study) for study in studies.values()], "patient"),
        transform="none",
        covariates=_covariates(studies, index),
        findings=tuple(_findings(studies, len(tables[0].columns))),
    )
    if pairs := repeats([barcode_patient(s) or own for s, own in zip(ids, own_ids, strict=True)]):
        cohort = linked(cohort, pairs)
    cohort = group_replicates(cohort, near_copies=False)
    return replace(cohort, groups=None) if len(set(cohort.units)) == len(index) else cohort


def _on_shared_genes(studies: Mapping[str, Cohort]) -> list[pd.DataFrame]:
    """By name, as on one platform, or by gene if that finds more."""
    by_name = [pd.DataFrame(study.values, columns=study.X.columns) for study in studies.values()]
    pairs = zip(by_name, studies.values(), strict=True)
    by_gene = [mean_by_gene(table, genes_of(study)) for table, study in pairs]
    tables = max(by_name, by_gene, key=lambda tables: len(_shared(tables)))
    genes = _shared(tables)
    if genes.empty:
        examples = (f"{name} has {first_few(s.X.columns, 2)}" for name, s in studies.items())
        raise InputError(
            f"The studies share no gene: {'; '.join(examples)}. A study of probes needs an "
            "annotation, in its file in conf/dataset/."
        )
    return [table[genes] for table in tables]


def _shared(tables: list[pd.DataFrame]) -> pd.Index:
    return reduce(lambda a, b: a.intersection(b, sort=False), (table.columns for table in tables))


def _covariates(studies: Mapping[str, Cohort], index: pd.Index) -> pd.DataFrame | None:
    tables = [study.covariates for study in studies.values() if study.covariates is not None]
    return pd.concat(tables).set_axis(index) if len(tables) == len(studies) else None


def _patients(study: Cohort) -> list[str]:
    return [""] * len(study.X) if study.patients is None else list(map(str, study.patients))


def _findings(studies: Mapping[str, Cohort], n_shared: int) -> list[Finding]:
    findings = []
    for name, study in studies.items():
        classes = first_few(f"{label} {study.labels.count(label)}" for label in study.classes)
        findings.append(Finding(f"{name}: {len(study.X):,} × {study.X.shape[1]:,}; {classes}."))
        # With no topic, as a later pass through the gate no longer sees each study by itself.
        findings += [
            replace(found, text=f"{name}: {found.text}", topic="")
            for found in study.findings
            if found.warning or found.topic == "values"
        ]
    return [*findings, Finding(f"The studies are joined on the {n_shared:,} genes that all have.")]
