"""The voting paper's 70:30 experiment, on one split."""

from dataclasses import dataclass, field

import numpy as np
from sklearn.model_selection import train_test_split

from genevote.arms.efsm import WEIGHT_KEYS, VotingRecipe
from genevote.arms.folds import ArmData, Fold, ScaledSamples
from genevote.arms.recipe import Params
from genevote.arrays import Floats, Ints
from genevote.cohort.samples import Samples
from genevote.estimators.training import TrainingSet
from genevote.estimators.vote import weights_by_rank
from genevote.evaluation import metrics
from genevote.evaluation.fitting import lean_fitting
from genevote.evaluation.settings import ArmConfig
from genevote.evaluation.splits import inner_splitter
from genevote.models.vote import MEMBERS, weighted_vote
from genevote.papers.cells import LEAK_FREE, PAPER, Measurement

ENSEMBLES = {"E1": 2, "E2": 3, "E3": 4}
RECIPE = VotingRecipe()


@dataclass(frozen=True)
class VotingSplit:
    dataset: str
    params: Params
    rivals: list[ArmConfig]
    test_share: float
    inner_folds: int
    seed: int

    @property
    def named_ensemble(self) -> str:
        """The one whose result the paper gives for this data set."""
        return next(name for name, votes in ENSEMBLES.items() if votes == self.params["min_votes"])


@dataclass(frozen=True)
class Outcome:
    """Measurements, and for the named ensemble each (protocol, classifier)'s labels and calls."""

    measurements: list[Measurement] = field(default_factory=list)
    calls: dict[tuple[str, str], tuple[Ints, Ints]] = field(default_factory=dict)


def measure_split(samples: Samples, split: VotingSplit) -> Outcome:
    X, codes, units = samples.values, samples.codes, samples.metadata.patients
    train, test = train_test_split(
        np.arange(len(X)), test_size=split.test_share, stratify=codes, random_state=split.seed
    )
    splitter = inner_splitter(split.inner_folds, split.seed)
    shared = ScaledSamples(samples.of_rows(train), RECIPE.scaler, splitter)
    with lean_fitting():
        data = ArmData(shared, sorted_classes=True)
        test_values = data.scaling.apply(data.assay.values(X[test]))
        held_out = Fold(data.training, TrainingSet(test_values, codes[test]))
        gene_sets = _gene_sets(split.params, data.training)
        outputs = _member_outputs(split.params, [held_out])
        inner_outputs = _member_outputs(split.params, data.inner_folds)
        rival_calls = _rival_calls(split.rivals, gene_sets, held_out)

    # The protocols differ in what ranks the members and picks the ensemble, and in who is scored.
    inner_codes = np.concatenate([inner.test.codes for inner in data.inner_folds])
    protocols = {
        PAPER: (outputs, codes[test], np.ones(len(test), dtype=bool)),
        LEAK_FREE: (inner_outputs, inner_codes, ~np.isin(units[test], units[train])),
    }
    outcome = Outcome()
    for protocol, (judged, truth, scored) in protocols.items():
        calls = rival_calls | _calls(split.params, outputs, judged, truth)
        for name, genes in gene_sets.items():
            count = Measurement(split.dataset, name, "any", "n_genes", protocol, len(genes))
            outcome.measurements.append(count)
        for (name, classifier), called in calls.items():
            pair = codes[test][scored], called[scored]
            outcome.measurements.extend(
                Measurement(split.dataset, name, classifier, metric, protocol, value)
                for metric, value in _scores(*pair, codes.max() + 1).items()
            )
            if name == split.named_ensemble:
                outcome.calls[protocol, classifier] = pair
    return outcome


def _gene_sets(params: Params, training: TrainingSet) -> dict[str, Ints]:
    singles = RECIPE.voters(params).items()
    return {
        "all": np.arange(training.n_genes),
        **{name: np.flatnonzero(voter.choose(training)) for name, voter in singles},
        **{
            name: RECIPE.genes(params | {"min_votes": n}, training) for name, n in ENSEMBLES.items()
        },
    }


def _member_outputs(params: Params, folds: list[Fold]) -> dict[str, Floats]:
    outputs: dict[str, list[Floats]] = {}
    for fold in folds:
        for name, genes in _gene_sets(params, fold.training).items():
            outputs.setdefault(name, []).append(RECIPE.member_outputs(params, genes, fold))
    return {name: np.concatenate(parts, axis=1) for name, parts in outputs.items()}


def _rival_calls(
    rivals: list[ArmConfig], gene_sets: dict[str, Ints], fold: Fold
) -> dict[tuple[str, str], Ints]:
    calls = {}
    for rival in rivals:
        for name in ENSEMBLES:
            classifier, genes = rival.load_recipe().classifier(rival.fixed_values), gene_sets[name]
            scorer = classifier.learn(fold.training.columns(genes), fold.training.codes)
            calls[name, rival.name] = scorer.apply(fold.test.columns(genes)).argmax(1)
    return calls


def _calls(
    params: Params, outputs: dict[str, Floats], judged: dict[str, Floats], truth: Ints
) -> dict[tuple[str, str], Ints]:
    """Calls from `outputs`, with weights and the best ensemble by `judged` against `truth`."""
    calls: dict[tuple[str, str], Ints] = {}
    merit = {}
    for name, members in outputs.items():
        right = (judged[name].argmax(axis=2) == truth).sum(axis=1)
        weights = weights_by_rank(right, [params[key] for key in WEIGHT_KEYS])
        calls |= {(name, m): out.argmax(axis=1) for m, out in zip(MEMBERS, members, strict=True)}
        calls[name, "vote"] = weighted_vote(members, weights).argmax(axis=1)
        merit[name] = np.mean(weighted_vote(judged[name], weights).argmax(axis=1) == truth)
    return calls | {("best", "vote"): calls[max(ENSEMBLES, key=merit.__getitem__), "vote"]}


def _scores(codes: Ints, calls: Ints, n_classes: int) -> dict[str, float]:
    """Macro averages. The AUC is that of the calls, which is what the paper's values look like."""
    scores = metrics.score(codes, calls, np.eye(n_classes)[calls], positive=None)
    kept = {name: scores[name] for name in ("accuracy", "precision", "recall", "f1")}
    return kept | {"auc": scores["roc_auc"]}
