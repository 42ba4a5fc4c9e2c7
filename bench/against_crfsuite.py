"""The chunking spec beside python-crfsuite, on one thread.

hint is timed as a whole process, from reading files to writing results. CRFsuite is timed on its
native calls to train and to tag alone, with its features built and converted beforehand.
"""

import json
import time
from pathlib import Path

import pycrfsuite  # type: ignore[import-untyped]

from measure import (
    HINT,
    ROOT,
    Command,
    Sentence,
    conll_text,
    output_of,
    read_sentences,
    row,
    time_each,
    write_sentences,
)

WORD, POS = 0, 1
TEMPLATES = [
    *((WORD, range(at, at + n)) for n, at in [(2, -1), (2, 0)]),
    *((WORD, range(at, at + 1)) for at in range(-2, 3)),
    *((POS, range(at, at + n)) for n in (1, 2, 3) for at in range(-2, 4 - n)),
]


def items(sentence: Sentence) -> object:
    def value(column: int, at: int) -> str:
        if 0 <= at < len(sentence):
            return sentence[at][column]
        return f"<{at if at < 0 else at - len(sentence) + 1}>"

    return pycrfsuite.ItemSequence(
        [
            [
                f"{number}=" + "|".join(value(column, t + offset) for offset in offsets)
                for number, (column, offsets) in enumerate(TEMPLATES)
            ]
            for t in range(len(sentence))
        ]
    )


def peer_tag(model: Path, sentences: list[Sentence]) -> tuple[float, list[list[str]]]:
    inputs = [items(sentence) for sentence in sentences]
    start = time.perf_counter()
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    labels = [tagger.tag(sequence) for sequence in inputs]
    return time.perf_counter() - start, labels


def peer_run(data: Path, model: Path, algorithm: str) -> tuple[float, float]:
    """The seconds to train and to tag the test set, and the F1."""
    trainer = pycrfsuite.Trainer(algorithm, verbose=False)
    if algorithm == "ap":
        trainer.set("max_iterations", 10)
    for sentence in read_sentences(data / "conll2000/train.txt.gz"):
        trainer.append(items(sentence), [token[2] for token in sentence])
    start = time.perf_counter()
    trainer.train(str(model))
    training = time.perf_counter() - start
    test = read_sentences(data / "conll2000/test.txt.gz")
    tagging, labels = peer_tag(model, test)
    tagged = [[[*token, y] for token, y in zip(s, ys)] for s, ys in zip(test, labels)]
    file = write_sentences(model.with_suffix(".txt"), tagged)
    return training + tagging, json.loads(output_of([HINT, "eval", "--json", file]))["f1"]


def compare(data: Path, work: Path) -> None:
    peers = {name: peer_run(data, work / f"{name}.crfsuite", name) for name in ("ap", "lbfgs")}
    for system, peer in [("perceptron", "ap"), ("crf", "lbfgs"), ("lbfgs", "lbfgs")]:
        command: Command = [HINT, "run", ROOT / "specs/chunking.hint", "--data", data, "-j1"]
        command = [*command, "--no-cache", "--out", work, "--only", f"chunking.{system}"]
        [ours] = time_each(command, repeats=1 if system == "lbfgs" else 5)
        f1 = json.loads((work / "results.json").read_text())["runs"][0]["metrics"]["f1"]
        seconds, peer_f1 = peers[peer]
        row(
            f"train and test {system}",
            f"{ours.seconds:.2f} s, F1 {f1:.2f}, {ours.megabytes:.0f} MB",
            f"CRFsuite {peer} {seconds:.1f} s, F1 {peer_f1:.2f}",
            f"{seconds / ours.seconds:.1f}x",
        )

    model = work / "models/chunking.crf.model"
    peer_model = work / "lbfgs.crfsuite"
    sentences = conll_text(data)
    text = write_sentences(work / "all.txt", sentences)
    one, two, first = time_each(
        [HINT, "tag", model, text, "-j1"],
        [HINT, "tag", model, text, "-j2"],
        [HINT, "tag", model, write_sentences(work / "one.txt", sentences[:1])],
    )
    seconds = sorted(peer_tag(peer_model, sentences)[0] for _ in range(3))[1]
    row(
        f"tag {sum(map(len, sentences))} tokens",
        f"{one.seconds:.3f} s, {one.megabytes:.0f} MB",
        f"CRFsuite {seconds:.2f} s",
        f"{seconds / one.seconds:.1f}x",
    )
    gain = one.seconds / two.seconds
    row("the same on two threads", f"{two.seconds:.3f} s", "one thread", f"{gain:.1f}x")
    row("start, load and tag one sentence", f"{first.seconds * 1000:.0f} ms", "", "")
    size, peer_size = (file.stat().st_size / 1e6 for file in (model, peer_model))
    row("model file", f"{size:.1f} MB", f"CRFsuite {peer_size:.1f} MB", f"{peer_size / size:.1f}x")
