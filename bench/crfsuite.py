"""python-crfsuite, with the features of hint's templates written in Python as its users do."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pycrfsuite

from corpora import Sentence, column
from measure import timed

Features = Callable[[Sentence], list[list[str]]]


def _padded(values: list[str]) -> list[str]:
    return ["<-2>", "<-1>", *values, "<1>", "<2>"]


def chunking(sentence: Sentence) -> list[list[str]]:
    """The 19 templates of specs/chunking.hint."""
    w, p = (_padded([row[c] for row in sentence]) for c in (0, 1))
    return [
        [
            *("a" + w0, "b" + w1, "c" + w2, "d" + w3, "e" + w4, f"f{w1}|{w2}", f"g{w2}|{w3}"),
            *("h" + p0, "i" + p1, "j" + p2, "k" + p3, "l" + p4),
            *(f"m{p0}|{p1}", f"n{p1}|{p2}", f"o{p2}|{p3}", f"p{p3}|{p4}"),
            *(f"q{p0}|{p1}|{p2}", f"r{p1}|{p2}|{p3}", f"s{p2}|{p3}|{p4}"),
        ]
        for w0, w1, w2, w3, w4, p0, p1, p2, p3, p4 in zip(
            *(c[i:] for c in (w, p) for i in range(5))
        )
    ]


def _shape(word: str) -> str:
    kinds = "".join(
        "X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else c for c in word
    )
    return re.sub(r"(.)\1+", r"\1", kinds)


def standard(sentence: Sentence) -> list[list[str]]:
    """The 27 templates of std/features.hint."""
    w = _padded([row[0].lower() for row in sentence])
    s = _padded([_shape(row[0]) for row in sentence])
    return [
        [
            *("bias", "w" + row[0], "a" + w[t - 1][-3:], "b" + w[t + 1][-3:]),
            *(f"l{i}{w[t + i]}" for i in range(-2, 3)),
            *(f"s{i}{s[t + i]}" for i in range(-2, 3)),
            *(f"p{n}{w[t][:n]}" for n in range(1, 5)),
            *(f"u{n}{w[t][-n:]}" for n in range(1, 5)),
            *(f"c{w[t - 1]}|{w[t]}", f"d{w[t]}|{w[t + 1]}", f"e{s[t - 1]}|{s[t]}|{s[t + 1]}"),
            *(f"f{w[t - 1]}|{s[t]}", f"g{s[t]}|{w[t + 1]}"),
        ]
        for t, row in enumerate(sentence, 2)
    ]


class Peer:
    """Its times are those of native calls alone, with the features built and converted before."""

    def __init__(self, features: Features, algorithm: str, model: Path) -> None:
        self.features, self.algorithm, self.model = features, algorithm, model

    def items(self, sentences: list[Sentence]) -> list[Any]:
        return [pycrfsuite.ItemSequence(self.features(sentence)) for sentence in sentences]

    def train(self, sentences: list[Sentence]) -> float:
        trainer = pycrfsuite.Trainer(self.algorithm, verbose=False)
        if self.algorithm != "lbfgs":
            trainer.set("max_iterations", 10)
        for items, labels in zip(self.items(sentences), column(sentences, -1)):
            trainer.append(items, labels)
        return timed(lambda: trainer.train(str(self.model)))[0]

    def tagger(self) -> Any:
        tagger = pycrfsuite.Tagger()
        tagger.open(str(self.model))
        return tagger

    def tag(self, items: list[Any]) -> list[list[str]]:
        return list(map(self.tagger().tag, items))

    def tag_with_marginals(self, items: list[Any]) -> list[list[float]]:
        tagger = self.tagger()
        return [[tagger.marginal(y, t) for t, y in enumerate(tagger.tag(s))] for s in items]

    def run(self, train: list[Sentence], test: list[Sentence]) -> tuple[float, list[list[str]]]:
        """The seconds to train and to tag, and the labels."""
        training, items = self.train(train), self.items(test)
        tagging, labels = timed(lambda: self.tag(items))
        return training + tagging, labels
