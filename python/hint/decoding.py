"""Constraints applied to the scores of any model, such as a neural tagger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hint import _core
from hint.errors import error

if TYPE_CHECKING:
    from hint.spec import Spec

Matrix = NDArray[np.float64]
Pooling = Literal["first", "mean", "sum"]


@dataclass(frozen=True)
class Decoded:
    """The best output for one sequence. All of it is by word, also where scores were by subword."""

    labels: list[str]
    #: The column of the scores that each label stands for.
    ids: list[int]
    #: Net of the weights of broken constraints.
    score: float
    #: The hard constraints that it breaks, since no output meets them all.
    violated: list[str]
    #: If asked for: labels and scores, best first.
    nbest: list[tuple[list[str], float]]
    #: If asked for: words x labels, with probability proportional to exp(score).
    marginals: Matrix | None


class Decoder:
    """Made by `Spec.decoder`. It pickles, and decodes without the GIL."""

    def __init__(self, spec: "Spec", task: str, labels: list[str], constraints: list[str]) -> None:
        self._core = _core.Decoder(spec._core, task, labels, constraints)
        self._recipe = (spec, task, labels, constraints)
        self.labels = labels

    def decode(
        self,
        scores: ArrayLike,
        columns: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
        *,
        transitions: ArrayLike | None = None,
        word_ids: Sequence[int | None] | None = None,
        pool: Pooling = "first",
        nbest: int = 0,
        marginals: bool = False,
    ) -> Decoded:
        """`scores` is tokens x labels, and -inf forbids a choice.

        `columns` is the words, or a dict of the columns that the constraints read. With a
        tokenizer's `word_ids`, `scores` has a row for each subword, and `pool` says how those make
        a word's.
        """
        if not isinstance(columns, Mapping):
            columns = {} if columns is None else {"word": columns}
        rows = _matrix(scores, "scores")
        if word_ids is not None:
            words = next((len(column) for column in columns.values()), None)
            rows = _by_word(rows, word_ids, words, pool)
        steps = None if transitions is None else _matrix(transitions, "transitions")
        found, violated, posterior = self._core.decode(rows, steps, columns, nbest, marginals)
        if not found:
            raise error("bad-scores", "the scores forbid every well-formed output")
        outputs = [([self.labels[y] for y in ids], score) for ids, score in found]
        labels, score = outputs[0]
        return Decoded(labels, found[0][0], score, violated, outputs[:nbest], posterior)

    def __reduce__(self) -> tuple[type["Decoder"], tuple[object, ...]]:
        return Decoder, self._recipe


def _matrix(values: ArrayLike, name: str) -> Matrix:
    matrix = np.ascontiguousarray(values, dtype=np.float64)
    if matrix.ndim != 2:
        raise error("bad-scores", f"{name} must have two dimensions, but has {matrix.shape}")
    return matrix


def _by_word(
    rows: Matrix, word_ids: Sequence[int | None], words: int | None, pool: Pooling
) -> Matrix:
    """Rows beyond the ids are padding. A word that the tokenizer dropped scores 0 for all labels."""
    if pool not in ("first", "mean", "sum"):
        raise error("bad-flags", f"pool is first, mean or sum, not {pool!r}")
    if len(word_ids) > len(rows):
        raise error("bad-scores", f"there are {len(word_ids)} word_ids for {len(rows)} rows")
    ids = np.array([-1 if word is None else word for word in word_ids], dtype=np.intp)
    rows, ids = rows[: len(ids)][ids >= 0], ids[ids >= 0]
    if np.any(ids[1:] < ids[:-1]):
        raise error("bad-scores", "word_ids start again; decode each text of a pair on its own")
    covered = int(ids[-1]) + 1 if len(ids) else 0
    if words is not None and covered != words:
        raise error(
            "bad-scores",
            f"word_ids cover {covered} words, but {words} were given; was the input truncated?",
        )
    present, starts, counts = np.unique(ids, return_index=True, return_counts=True)
    pooled = np.zeros((covered, rows.shape[1]))
    if covered:
        pooled[present] = rows[starts] if pool == "first" else np.add.reduceat(rows, starts)
    if pool == "mean":
        pooled[present] /= counts[:, None]
    return pooled
