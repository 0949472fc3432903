"""Reads format 1, which was release 0.1.0's classes in a skops archive, without those classes."""

import io
import json
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from genevote.models import opaque
from genevote.models.input_checks import InputChecks
from genevote.models.linear import Linear
from genevote.models.model import Model
from genevote.models.plain_data import Opaque
from genevote.models.scale_check import TrainingScale
from genevote.models.scaling import Scaling
from genevote.models.steps import Log, Scorer, Step, Take, deciding_steps, features
from genevote.models.stock import Stock
from genevote.models.training_summary import TrainingSummary
from genevote.models.tree import Tree
from genevote.models.vote import Vote

# What that release had in its code, and not in the file.
MARGIN_SLOPE = 3.0
TRANSFORMS: dict[str, list[Step]] = {
    "none": [],
    "log2": [Log(1.0, None)],
    "log_cpm": [Log(1.0, 1e6)],
}
# It called samples with a few gaps, and still does. It also called those with no true total.
MOST_READS_MISSING = 1 / 3


class _Node:
    """A stored object. Its attributes are nodes too, and are read only when asked for."""

    def __init__(self, archive: ZipFile, schema: dict[str, Any]) -> None:
        self._archive, self.schema = archive, schema

    def __getitem__(self, attribute: str) -> "_Node":
        return _Node(self._archive, self.schema["content"]["content"][attribute])

    @property
    def value(self) -> Any:
        """An array, a number, a text or a list of them."""
        if "file" in self.schema:
            array = np.load(io.BytesIO(self._archive.read(self.schema["file"])))
            return array if array.ndim else array.item()
        content = self.schema["content"]
        if isinstance(content, list):
            return [_Node(self._archive, item).value for item in content]
        return json.loads(content)

    def values(self) -> dict[str, Any]:
        return {name: self[name].value for name in self.schema["content"]["content"]}

    def as_archive(self) -> bytes:
        """This object alone, as skops would have written it."""
        root = json.loads(self._archive.read("schema.json"))
        versions = {key: root[key] for key in ("protocol", "_skops_version")}
        content = io.BytesIO()
        with ZipFile(content, "w") as archive:
            archive.writestr("schema.json", json.dumps(self.schema | versions))
            for name in set(self._archive.namelist()) - {"schema.json"}:
                archive.writestr(name, self._archive.read(name))
        return content.getvalue()


def migrated(folder: Path) -> Model:
    with ZipFile(folder / "predictor.skops") as archive:
        return _model(_Node(archive, json.loads(archive.read("schema.json"))))


def _model(old: _Node) -> Model:
    panel, provenance, columns = old["panel"], old["provenance"], old["panel_columns"].value
    scaling = Scaling(**panel["scaling"].values())
    panel_steps = [
        scaling,
        _scorer(panel["classifier"]),
        *deciding_steps(panel["class_order"].value),
    ]
    centre = features(panel_steps, scaling.fill[None])[0]
    scale = TrainingScale(**old["scale"].values())
    checks = InputChecks.of(old["means"].value, scale, centre, old["farthest"].value)
    return Model(
        genes=old["genes"].value.tolist(),
        classes=old["classes"].value,
        steps=[*TRANSFORMS[old["transform"].value], Take(columns), *panel_steps],
        panel_columns=columns,
        checks=replace(checks, most_reads_missing=MOST_READS_MISSING),
        fingerprints=old["fingerprints"].value,
        training=TrainingSummary.of_sketches(
            provenance["sentinels"].value.tolist(),
            TrainingScale(**provenance["scale"].values()),
            Scaling(**provenance["scaling"].values()),
            provenance["sketches"].value,
        ),
    )


def _scorer(old: _Node) -> Scorer:
    match old.schema["__class__"]:
        case "LadderClassifier":
            return Linear(old["coef_"].value, old["intercept_"].value, slope=1.0)
        case "LinearSVMClassifier":
            return Linear.of_margins(old["coef_"].value, old["intercept_"].value, MARGIN_SLOPE)
        case "TreeClassifier":
            return _tree(old)
        case "WeightedVoteClassifier":
            return _vote(old)
        case "StockClassifier":
            return Stock(Opaque(opaque.loaded(old["estimator_"].as_archive(), {})))
        case other:
            raise ValueError(f"release 0.1.0 had no classifier {other}")


def _tree(old: _Node) -> Tree:
    arrays = old["tree_"]["tree_"]
    nodes, shares = arrays["nodes"].value, arrays["values"].value[:, 0]
    return Tree(
        nodes["left_child"], nodes["right_child"], nodes["feature"], nodes["threshold"], shares
    )


def _vote(old: _Node) -> Vote:
    return Vote(
        weights=old["weights"].value,
        is_soft=old["voting"].value == "soft",
        centre=old["centre_"].value,
        samples=old["samples_"].value,
        gamma=old["gamma_"].value,
        dual_coefficients=old["dual_coef_"].value,
        intercepts=old["intercept_"].value,
        slope=MARGIN_SLOPE,
        n_neighbors=old["n_neighbors"].value,
        ballots=old["ballots_"].value,
        tree=_tree(old["tree_"]),
    )
