"""Makes a model for another laboratory from that laboratory's samples."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype

from genevote.arrays import Floats, Ints, Mask
from genevote.cohort.alignment import aligned
from genevote.cohort.counts import looks_like_counts
from genevote.cohort.gene_names import find_genes
from genevote.cohort.names import folded
from genevote.cohort.transform import HIGHEST_LOG, MOST_REFERENCES
from genevote.cohort.vocabulary import is_missing
from genevote.errors import InputError, first_few
from genevote.models.adaptation import Adaptation
from genevote.models.alignment import Align, levels, scaled_with_gaps
from genevote.models.calibration import Calibrate
from genevote.models.class_summary import TINY, ClassSummary
from genevote.models.input_checks import MOST_ABSENT, MOST_GAPS, MOST_GAPS_IN_RANKS, InputChecks
from genevote.models.laboratory import UNKNOWN, GeneMap, estimate_map
from genevote.models.model import Model
from genevote.models.one_class import LIKELY, check_calls, is_doubtful_split
from genevote.models.references import Inputs, Normalise
from genevote.models.scaling import compressed
from genevote.models.steps import Step, Take, scorer_of
from genevote.models.training_summary import TrainingSummary, fingerprints
from genevote.models.usual_levels import usual_levels
from genevote.models.values import gene_values, genes_among

FEWEST_SAMPLES = 10
FARTHEST = 4.0  # training standard deviations from a gene's midpoint, so that no gene rules a call
FEWEST_REFERENCES = 3  # of the model's own; with fewer, a laboratory's counts get new ones
GENES_FOR_A_LEVEL = 12  # the mean of fewer says more about those genes than about depth


def adapted(
    model: Model, samples: pd.DataFrame, labels: ArrayLike | None
) -> tuple[Model, Adaptation]:
    """See `Model.adapt`."""
    whole = summary_of(model)
    table = _gene_table(model.with_own_names(samples), whole.genes)
    table = pd.DataFrame(model.with_usual_sign(table.to_numpy()), columns=table.columns)
    codes = _codes(labels, samples.index, model.classes)
    _check_size(table.to_numpy())
    present = _present_genes(table, whole)
    summary = whole.of_genes(np.flatnonzero(present))
    usable = (table[summary.panel].isna().mean(axis=1) <= MOST_GAPS).to_numpy()
    _check_size(table.loc[usable, summary.genes].to_numpy())

    raw, names = table.to_numpy(), list(table.columns)
    columns = table.columns.get_indexer(summary.genes)
    panel = columns[: summary.panel_size]
    normalise = _references(model, table[usable])
    own_transform = "log_cpm" if normalise else "none"
    # A model of ranks goes on needing its panel alone, whose own mean then stands for depth.
    removes_level = whole.cofactor is None and len(panel) >= GENES_FOR_A_LEVEL
    transform = "none" if removes_level else own_transform
    inputs = Inputs(panel, len(names), transform, None if removes_level else normalise)
    values = inputs.normalised(raw[usable])[:, columns]
    align, gene_map, chance_of_one_class = _alignment(
        values, whole, present, codes[usable], removes_level=removes_level
    )

    own, steps = raw[usable][:, inputs.columns], [*inputs.steps, align, *_panel_steps(model)]
    checks = InputChecks.of_values(own, own_transform, steps, whole=raw)
    called = np.where(codes[usable] == UNKNOWN, _calls_by_genes(steps, own), codes[usable])
    check_calls(called, chance_of_one_class)
    may_be_one_class = chance_of_one_class > LIKELY
    usual = usual_levels(raw[usable], names, panel, called, inputs.totals(raw[usable]))
    # Without the samples' totals, or with a class unseen, it is not known where genes may lie.
    knows_levels = transform == own_transform and len(set(called)) == len(model.classes)
    adaptation = Adaptation(
        lacking=np.array(whole.panel)[~present[: whole.panel_size]].tolist(),
        ignored=np.array(summary.panel)[align.slopes == 0].tolist(),
        shares=gene_map.shares,
        labelled=codes != UNKNOWN,
        may_be_one_class=may_be_one_class,
        may_split_one_class=is_doubtful_split(called, chance_of_one_class),
        trained_genes=model.trained_genes,
        fingerprints=fingerprints(raw[:, inputs.columns]),
        samples=TrainingSummary.of(raw, names, own_transform),
    )
    spare = max(int(MOST_ABSENT * whole.panel_size) - len(adaptation.lacking), 0)
    genes = [names[column] for column in inputs.columns]
    new = replace(
        model,
        genes=genes,
        symbols=model.symbols_of(genes),
        steps=steps,
        panel_columns=inputs.panel_columns,
        checks=replace(checks, needs_total=False, most_absent=spare / len(panel)),
        usual_levels=usual if knows_levels and not may_be_one_class else [],
        adaptation=adaptation,
    )
    return new, adaptation


def summary_of(model: Model) -> ClassSummary:
    if not model.panel:
        raise InputError("This model uses no gene, so there is nothing to adapt.")
    if model.class_summary is None:
        raise InputError(
            "This model was stored by an earlier genevote, without the class means that adapting "
            "needs. Train it again, and adapt the new version."
        )
    return model.class_summary


def _references(model: Model, table: pd.DataFrame) -> Normalise | None:
    """For counts: those of the original model's reference genes that the laboratory has."""
    raw, original = table.to_numpy(), set(model.trained_genes) - set(summary_of(model).panel)
    kept = table.columns.isin(original) & ((raw > 0).mean(axis=0) > MOST_GAPS)
    is_unlogged = np.nanmin(raw) >= 0 and np.nanmax(raw) > HIGHEST_LOG
    enough = min(FEWEST_REFERENCES, len(original))
    if is_unlogged and len(original) <= MOST_REFERENCES and kept.sum() >= enough > 0:
        return Normalise.of(raw, np.flatnonzero(kept))
    has_few_others = (~table.columns.isin(summary_of(model).panel)).sum() < MOST_REFERENCES
    if model.references and is_unlogged and has_few_others and not (raw % 1 > 0).any():
        raise InputError(
            "These counts have too few genes besides the panel to stand for a sample's depth. Add "
            f"{enough} or more reference genes ({first_few(sorted(original))}), or all genes."
        )
    return Normalise.of(raw, np.arange(0)) if looks_like_counts(raw, list(table.columns)) else None


def _calls_by_genes(steps: list[Step], values: Floats) -> Ints:
    """The most probable class, before any covariate, prevalence or threshold."""
    sorted_probabilities = steps.index(scorer_of(steps)) + 1
    for step in steps[: sorted_probabilities + 1]:
        values = step.apply(values)
    return values.argmax(axis=1)


def _alignment(
    values: Floats,
    whole: ClassSummary,
    present: Mask,
    codes: Ints,
    *,
    removes_level: bool,
) -> tuple[Align, GeneMap, float]:
    summary = whole.of_genes(np.flatnonzero(present))
    scaling, panel = compressed(values), np.arange(summary.panel_size)
    scaled = scaled_with_gaps(scaling, values)
    if removes_level:
        scaled = scaled - levels(scaled[:, panel])
    means, spreads = np.nanmean(scaled, axis=0), np.nanstd(scaled, axis=0)
    varies = np.nanmax(values, axis=0) > np.nanmin(values, axis=0)
    per_spread = varies / (spreads + TINY)
    standard = np.nan_to_num((scaled - means) * per_spread)
    gene_map, chance_of_one_class = estimate_map(values, standard, summary, codes)
    _, training_spreads = whole.mixed(np.full(len(whole.means), 1 / len(whole.means)))
    align = Align(
        scaling=scaling.of_genes(panel),
        removes_level=removes_level,
        centres=(means + gene_map.centres * spreads)[panel],
        slopes=(gene_map.slopes * per_spread)[panel],
        places=np.flatnonzero(present[: whole.panel_size]),
        midpoints=whole.midpoints[: whole.panel_size],
        farthest=FARTHEST * training_spreads[: whole.panel_size],
        cofactor=whole.cofactor,
    )
    if not align.slopes.any():
        raise InputError(
            "None of the model's genes follows the classes in these samples. Check the genes' "
            "names, and the labels if there are any."
        )
    return align, gene_map, chance_of_one_class


def _panel_steps(model: Model) -> list[Step]:
    """The original model's steps from its panel's values on."""
    steps = model.steps[model.steps.index(model.step(Align if model.adaptation else Take)) + 1 :]
    if model.threshold is not None or model.covariates:
        return steps
    # Offsets make up for new samples lying nearer each other than the training classes did. The
    # alignment has done that.
    return [replace(s, offsets=0 * s.offsets) if isinstance(s, Calibrate) else s for s in steps]


def _gene_table(samples: pd.DataFrame, genes: list[str]) -> pd.DataFrame:
    """These genes under the model's names, and every other column that has numbers."""
    found = genes_among(genes, samples)
    is_other = np.array([is_numeric_dtype(kind) for kind in samples.dtypes], dtype=bool)
    names = np.array([str(name) for name in samples.columns], dtype=object)
    if found:
        places = find_genes(found, names.tolist())
        is_other[places], names[places] = True, found
    kept = is_other & ~pd.Index(names).duplicated(keep="last")
    raw = gene_values(samples.loc[:, kept].set_axis(names[kept], axis=1), names[kept].tolist())
    return pd.DataFrame(np.where(np.isinf(raw), np.nan, raw), columns=names[kept])


def _present_genes(table: pd.DataFrame, summary: ClassSummary) -> Mask:
    """Those with a value in half of the samples. The others are left out."""
    gaps = table.reindex(columns=summary.genes).isna().mean().to_numpy()
    for is_lost, most, who in (
        (gaps == 1, MOST_ABSENT, "The samples lack"),
        (gaps > MOST_GAPS, MOST_GAPS_IN_RANKS, "Most of the samples lack"),
    ):
        lacking = np.array(summary.panel)[is_lost[: summary.panel_size]]
        if len(lacking) > most * summary.panel_size:
            raise InputError(
                f"{who} {len(lacking):,} of the panel's {summary.panel_size:,} genes: "
                f"{first_few(lacking)}. Adapting can do without "
                f"{int(most * summary.panel_size)} at most. Add them, or train again with this "
                "file in candidates=."
            )
    return gaps <= MOST_GAPS


def _check_size(values: Floats) -> None:
    distinct = len(set(fingerprints(values))) if values.size else len(values)
    if distinct < FEWEST_SAMPLES:
        raise InputError(
            f"Adapting needs {FEWEST_SAMPLES} or more different samples with values, and there "
            f"are {distinct}. Add samples, or use a portable model, which needs no adapting."
        )


def _codes(labels: ArrayLike | None, samples: pd.Index, classes: list[str]) -> Ints:
    if labels is None:
        return np.full(len(samples), UNKNOWN)
    cells = ["" if pd.isna(cell) else str(cell) for cell in aligned(labels, samples, "labels")]
    known = {folded(name): code for code, name in enumerate(classes)}
    # Numbers become floats in a column with gaps.
    known = {f"{name}.0": code for name, code in known.items()} | known
    if others := sorted({c for c in cells if folded(c) not in known and not is_missing(c)}):
        raise InputError(
            f"The model knows {first_few(classes, 12)}, but the labels include "
            f"{first_few(others)}. Rename them, or leave those samples out."
        )
    return np.array([known.get(folded(cell), UNKNOWN) for cell in cells])
