"""A linear-chain CRF over lists of feature dicts, with the interface of sklearn-crfsuite."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from hint import _core
from hint.errors import Diagnostic, warn
from hint.model import Model, load_model
from hint.sklearn.metrics import Labels, flat_accuracy_score

#: For each token a dict, or a list of names, as python-crfsuite takes them.
Features = Iterable[Any]

#: Parameters that would change CRFsuite's model, and have no counterpart here.
_IGNORED = (
    *("min_freq", "all_possible_states", "pa_type", "c", "error_sensitive", "variance", "gamma"),
    "trainer_cls",
)
_PERCEPTRONS = ("ap", "averaged-perceptron", "pa", "passive-aggressive", "arow")


def _objects(lists: Sequence[Any]) -> NDArray[np.object_]:
    """One dimension, also when all sentences have one length."""
    return np.fromiter(lists, dtype=object, count=len(lists))


def _notice(message: str) -> None:
    warn(Diagnostic("warning", "ignored-setting", "", 0, 0, message))


@dataclass(repr=False, eq=False)
class CRF(BaseEstimator):  # type: ignore[misc]
    """docs/python.md says what each `algorithm` becomes, and which parameters count."""

    algorithm: str | None = None
    min_freq: float | None = None
    all_possible_states: bool | None = None
    all_possible_transitions: bool | None = None
    c1: float | None = None
    c2: float | None = None
    max_iterations: int | None = None
    num_memories: int | None = None
    epsilon: float | None = None
    period: int | None = None
    delta: float | None = None
    linesearch: str | None = None
    max_linesearch: int | None = None
    calibration_eta: float | None = None
    calibration_rate: float | None = None
    calibration_samples: int | None = None
    calibration_candidates: int | None = None
    calibration_max_trials: int | None = None
    pa_type: int | None = None
    c: float | None = None
    error_sensitive: bool | None = None
    averaging: bool | None = None
    variance: float | None = None
    gamma: float | None = None
    verbose: bool = False
    model_filename: str | None = None
    keep_tempfiles: bool = False
    trainer_cls: type | None = None

    def fit(
        self, X: Iterable[Features], y: Labels, X_dev: object = None, y_dev: object = None
    ) -> "CRF":
        """CRFsuite only logs its scores on `X_dev` and `y_dev`, and they have no effect here."""
        for name in _IGNORED:
            if getattr(self, name):
                _notice(f"hint's CRF has no use for {name}")
        self.model_ = Model(_core.fit_attributes(X, y, *self._learner()))
        if self.model_filename:
            self.model_.save(self.model_filename)
        return self

    def predict(self, X: Iterable[Features]) -> NDArray[np.object_]:
        return _objects(_core.predict_attributes(self._model()._core, X, False))

    def predict_single(self, xseq: Features) -> list[str]:
        return list(self.predict([xseq])[0])

    def predict_marginals(self, X: Iterable[Features]) -> NDArray[np.object_]:
        arrays = _core.predict_attributes(self._model()._core, X, True)
        labels = self.classes_
        return _objects([[dict(zip(labels, row)) for row in rows.tolist()] for rows in arrays])

    def predict_marginals_single(self, xseq: Features) -> list[dict[str, float]]:
        return list(self.predict_marginals([xseq])[0])

    def score(self, X: Iterable[Features], y: Labels) -> float:
        """The accuracy over tokens."""
        return flat_accuracy_score(y, self.predict(X))

    @property
    def classes_(self) -> list[str]:
        return list(self._model().labels["label"])

    @property
    def transition_features_(self) -> dict[tuple[str, str], float]:
        return _core.attribute_weights(self._model()._core)[0]

    @property
    def state_features_(self) -> dict[tuple[str, str], float]:
        return _core.attribute_weights(self._model()._core)[1]

    @property
    def attributes_(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.state_features_))

    @property
    def num_attributes_(self) -> int:
        return len(self.attributes_)

    @property
    def size_(self) -> int:
        return len(self._model().to_bytes())

    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            if not (self.model_filename and os.path.exists(self.model_filename)):
                raise NotFittedError("call fit first")
            self.model_ = load_model(self.model_filename)
        return self.model_

    def _learner(self) -> tuple[str, dict[str, float | str]]:
        given = {"l1": self.c1, "l2": self.c2, "epochs": self.max_iterations}
        settings: dict[str, float | str] = {k: float(v) for k, v in given.items() if v is not None}
        if not all(0 <= v < 2**31 for v in given.values() if v is not None) or given["epochs"] == 0:
            raise ValueError("c1 and c2 must not be negative, and max_iterations at least 1")
        if self.algorithm in _PERCEPTRONS:
            if self.algorithm not in _PERCEPTRONS[:2]:
                _notice(f"hint has no {self.algorithm}, and trains an averaged perceptron instead")
            return "perceptron", settings
        if self.algorithm == "l2sgd" or (self.algorithm is None and not settings):
            return "crf", settings
        if self.algorithm in (None, "lbfgs"):
            return "crf", {**settings, "optimiser": "lbfgs"}
        raise ValueError(f"algorithm is lbfgs, l2sgd, ap, pa or arow, not {self.algorithm!r}")
