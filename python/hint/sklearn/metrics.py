"""scikit-learn's measures over tokens, for labels that come as a list for each sentence."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

from sklearn import metrics

Labels = Iterable[Sequence[str]]


def _flat(measure: Callable[..., Any], y_true: Labels, y_pred: Labels, **options: Any) -> Any:
    return measure(list(chain(*y_true)), list(chain(*y_pred)), **options)


def flat_accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    return float(_flat(metrics.accuracy_score, y_true, y_pred))


def flat_precision_score(y_true: Labels, y_pred: Labels, **options: Any) -> Any:
    return _flat(metrics.precision_score, y_true, y_pred, **options)


def flat_recall_score(y_true: Labels, y_pred: Labels, **options: Any) -> Any:
    return _flat(metrics.recall_score, y_true, y_pred, **options)


def flat_f1_score(y_true: Labels, y_pred: Labels, **options: Any) -> Any:
    return _flat(metrics.f1_score, y_true, y_pred, **options)


def flat_fbeta_score(y_true: Labels, y_pred: Labels, beta: float, **options: Any) -> Any:
    return _flat(metrics.fbeta_score, y_true, y_pred, beta=beta, **options)


def flat_classification_report(
    y_true: Labels, y_pred: Labels, labels: Sequence[str] | None = None, **options: Any
) -> Any:
    return _flat(metrics.classification_report, y_true, y_pred, labels=labels, **options)


def sequence_accuracy_score(y_true: Labels, y_pred: Labels) -> float:
    """The share of sentences that are wholly right."""
    right = [list(a) == list(b) for a, b in zip(y_true, y_pred, strict=True)]
    return sum(right) / len(right) if right else 0.0
