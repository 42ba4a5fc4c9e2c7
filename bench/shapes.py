"""The standard features on other corpora: few and many labels, short and long sequences, and
each learner."""

import json
import re
from functools import partial
from pathlib import Path

import vowpalwabbit

import corpora
import crfsuite
from corpora import Sentence
from measure import HINT, ROOT, row, seconds, timed, train


def run(system: str, work: Path) -> tuple[float, str]:
    """The seconds to train and test on the files in `work`, and the accuracy."""
    command = [HINT, "run", ROOT / "bench/tags.hint", "--data", work, "--out", work / "out", "-j1"]
    [time] = seconds([*map(str, command), "--no-cache", "--only", f"tags.{system}"], repeats=3)
    metrics = json.loads((work / "out/results.json").read_text())["runs"][0]["metrics"]
    return time, f"{metrics['accuracy']:.2f}% right"


def against_crfsuite(
    job: str, system: str, algorithm: str, parts: tuple[list[Sentence], list[Sentence]], work: Path
) -> crfsuite.Peer:
    for name, part in zip(("train.txt", "test.txt"), parts):
        corpora.write(work / name, part)
    peer = crfsuite.Peer(crfsuite.standard, algorithm, work / algorithm)
    theirs, labels = peer.run(*parts)
    ours, note = run(system, work)
    row(
        f"Train and test `{system}`, {job}",
        ours,
        f"CRFsuite `{algorithm}`",
        theirs,
        note,
        corpora.accuracy(parts[1], labels),
    )
    return peer


def tag(job: str, model: Path, peer: crfsuite.Peer, sentences: list[Sentence], work: Path) -> None:
    text = corpora.write(work / "text.txt", sentences)
    items = peer.items(sentences)
    ours, theirs = seconds([HINT, "tag", model, text, "-j1"], partial(peer.tag, items), repeats=3)
    row(f"Tag {corpora.tokens(sentences):,} tokens, {job}", ours, "CRFsuite", theirs)


def against_vowpal_wabbit(parts: tuple[list[Sentence], list[Sentence]], work: Path) -> None:
    """It reads a file of features, as hint reads one of words."""
    labels = sorted({token[1] for part in parts for sentence in part for token in sentence})
    for name, part in zip(("train.vw", "test.vw"), parts):
        with (work / name).open("w") as file:
            for sentence in part:
                for token, features in zip(sentence, crfsuite.standard(sentence)):
                    names = re.sub("[:|]", "_", " ".join(features))
                    file.write(f"{labels.index(token[1]) + 1} | {names}\n")
                file.write("\n")

    def search() -> None:
        learn = f"--search {len(labels)} --search_task sequence -b 24 -c --passes 3 --holdout_off"
        for flags in (
            f"{learn} -d {work}/train.vw -f {work}/vw",
            f"-t -i {work}/vw -d {work}/test.vw -p {work}/vw.txt",
        ):
            vowpalwabbit.Workspace(flags, quiet=True).finish()

    theirs, _ = timed(search)
    lines = (work / "vw.txt").read_text().splitlines()
    found = [[labels[int(y) - 1] for y in line.split()] for line in lines if line.strip()]
    ours, note = run("laso", work)
    row(
        "Train and test `laso`, 45 labels",
        ours,
        "Vowpal Wabbit `--search`, 3 passes",
        theirs,
        note,
        corpora.accuracy(parts[1], found),
    )


def lengths(model: Path, peer: crfsuite.Peer, text: list[Sentence], work: Path) -> None:
    rows = [token for sentence in text for token in sentence]
    tag("in sequences of 2", model, peer, [rows[t : t + 2] for t in range(0, len(rows), 2)], work)
    tag("in one sequence", model, peer, [rows], work)
    tag("45 labels", model, peer, text[:200], work)


def compare(data: Path, work: Path) -> None:
    text = corpora.news(data, 3)
    model = work / "out/models/tags.perceptron.model"
    for labels in (300, 3, 45):
        parts = corpora.tagged(data, labels)
        peer = against_crfsuite(f"{labels} labels", "perceptron", "ap", parts, work)
        tag(f"{labels} labels", model, peer, text[: 2000 if labels == 300 else None], work)
    lengths(model, peer, text, work)
    against_crfsuite("45 labels", "ssvm", "pa", parts, work)
    against_vowpal_wabbit(parts, work)
    against_crfsuite("45 labels, 100 sentences", "crf", "lbfgs", (parts[0][:100], parts[1]), work)
    against_crfsuite("3 labels", "crf", "lbfgs", corpora.tagged(data, 3), work)

    tweets = (
        corpora.text_of(data / "wnut17/wnut17train.conll.gz").replace("\t\n", "\n").split("\n\n")
    )
    peer.train([[line.split("\t") for line in tweet.split("\n") if line] for tweet in tweets])
    rich = train("bench/raw_text.hint", "rich", data, work)
    tag("with classes and lists; CRFsuite without", rich, peer, text, work)
