"""The keys that say how to read a cohort."""

from typing import Literal

from pydantic import Field

from genevote.keys import Names, Strict, Text

FILE_ONLY = ("layout", "gene_id", "decimal", "worksheet")
VALUE_KEYS = ("layer", "ct")  # a `Cohort` has its values settled


class FileOptions(Strict):
    """What any command that reads a matrix accepts."""

    layout: Literal["samples_in_rows", "genes_in_rows"] | None = Field(
        default=None, description="samples_in_rows or genes_in_rows, where the file leaves it open"
    )
    id: Text = Field(
        default=None, description="the column of sample ids, in the table or the sheet"
    )
    gene_id: Text = Field(default=None, description="the column of gene ids, if genes are in rows")
    ignore: Names = Field(default=None, description="columns or rows that are not expression")
    decimal: Literal["point", "comma"] | None = Field(
        default=None, description="point or comma, where 1,234 could mean two things"
    )
    encoding: Text = Field(default=None, description="of text files, such as cp1252; else UTF-8")
    worksheet: Text = Field(default=None, description="of an xlsx file; else the largest")
    layer: Text = Field(
        default=None, description="the layer, assay, R object or column that holds the values"
    )
    ct: bool | None = Field(
        default=None, description="whether the values are qPCR cycles; else their range tells"
    )
    annotation: Text = Field(default=None, description="a table or GEO platform with gene symbols")


class LabelOptions(FileOptions):
    label: Text = Field(default=None, description="the column or row that holds the classes")
    sheet: Text = Field(default=None, description="a table of samples, or a CLS file")
    join: Literal["id", "position"] = Field(
        default="id", description="id or position: how the sheet's rows find their samples"
    )
    cls: Literal["gsea", "genepattern"] | None = Field(
        default=None, description="gsea or genepattern, where they read a CLS file differently"
    )
    group: Text = Field(
        default=None, description="the column of patients, who stay in one fold; or none"
    )
    classes: Names = Field(default=None, description="the classes to keep")
    find_replicates: bool = Field(default=True, description="group samples that are near copies")


class ValidationOptions(LabelOptions):
    same_patients: bool | None = Field(
        default=None, description="whether an id that is also in the training data is that patient"
    )


class CohortOptions(LabelOptions):
    genes: Names = Field(
        default=None, description="FIRST:LAST, where it is unclear which are genes"
    )
    batch: Text = Field(default=None, description="the column of sites or runs, to check for bias")
    accept_confounders: Names = Field(
        default=None,
        description="go on with these: depth, missing, or a batch column",
    )
    positive: Text = Field(default=None, description="the positive class; else the rarer one")
    collapse: bool = Field(default=False, description="train on genes, each the mean of its probes")
    candidates: Names = Field(
        default=None, description="lists, platforms or cohorts: keep the genes that each has"
    )
    include: Names = Field(default=None, description="genes that every panel must have")
    reference: Names = Field(
        default=None, description="genes that normalise counts; else each fold chooses up to 20"
    )
    covariates: Names = Field(
        default=None, description="clinical columns: do the genes add anything to them?"
    )
    transform: Literal["auto", "none", "log2", "log_cpm"] = Field(
        default="auto", description="auto, none, log2 or log_cpm; auto normalises counts"
    )
