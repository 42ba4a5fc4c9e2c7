"""The yardstick: specs/chunking.hint beside CRFsuite, through each interface."""

import json
import statistics
from pathlib import Path

import corpora
import crfsuite
import hint
from corpora import Sentence
from measure import HINT, ROOT, Command, cells, duration, megabytes, output_of, row, seconds


def f1_of(sentences: list[Sentence], labels: list[list[str]], work: Path) -> float:
    tagged = [[[*token, y] for token, y in zip(s, ys)] for s, ys in zip(sentences, labels)]
    file = corpora.write(work / "tagged.txt", tagged)
    return float(json.loads(output_of([HINT, "eval", "--json", file]))["f1"])


def training(data: Path, work: Path) -> crfsuite.Peer:
    train, test = (corpora.read(data / f"conll2000/{part}.txt.gz") for part in ("train", "test"))
    run: Command = [HINT, "run", ROOT / "specs/chunking.hint", "--data", data, "--out", work, "-j1"]
    for algorithm, rounds, systems in [("ap", 7, ["perceptron"]), ("lbfgs", 3, ["crf", "lbfgs"])]:
        peer = crfsuite.Peer(crfsuite.chunking, algorithm, work / algorithm)
        commands = [[*run, "--no-cache", "--only", f"chunking.{system}"] for system in systems]
        turns = [(peer.run(train, test), seconds(*commands, repeats=1)) for _ in range(rounds)]
        theirs = statistics.median(time for (time, _), _ in turns)
        their_f1 = f1_of(test, turns[0][0][1], work)
        for s, system in enumerate(systems):
            ours = statistics.median(times[s] for _, times in turns)
            memory = megabytes(commands[s])
            f1 = json.loads((work / "results.json").read_text())["runs"][0]["metrics"]["f1"]
            notes = f"F1 {f1:.2f}, {memory}", f"F1 {their_f1:.2f}"
            row(f"Train and test `{system}`", ours, f"CRFsuite `{algorithm}`", theirs, *notes)
    return peer


def tagging(peer: crfsuite.Peer, model: Path, sentences: list[Sentence], work: Path) -> None:
    text = corpora.write(work / "all.txt", sentences)
    tag: Command = [HINT, "tag", model, text, "-j1"]
    items = peer.items(sentences)
    ours, theirs = seconds(tag, lambda: peer.tag(items), repeats=9)
    row(
        f"`hint tag`, {corpora.tokens(sentences):,} tokens",
        ours,
        "CRFsuite",
        theirs,
        megabytes(tag),
    )
    in_memory = float(output_of([ROOT / "build/bench/hint_bench_tagging", model, text]))
    row("The same from C++, in memory", in_memory, "CRFsuite", theirs)
    *ours_each, theirs = seconds(
        [*tag, "--marginals"],
        [*tag, "--format", "jsonl"],
        lambda: peer.tag_with_marginals(items),
        repeats=3,
    )
    for job, ours in zip(["With `--marginals`", "As JSON, with confidences"], ours_each):
        row(job, ours, "CRFsuite's marginals", theirs)

    columns = {"word": corpora.column(sentences, 0), "pos": corpora.column(sentences, 1)}
    singles = [{"word": [w], "pos": [p]} for w, p in zip(*columns.values())]
    whole, single, theirs = seconds(
        lambda: hint.load_model(model).tag(columns, threads=1),
        lambda: list(map(hint.load_model(model).tag, singles)),
        lambda: list(map(peer.tagger().tag, map(crfsuite.chunking, sentences))),
        repeats=5,
    )
    row("Python, from tokens to labels", whole, "python-crfsuite with its features", theirs)
    row("The same, a call for each sentence", single, "the same", theirs)


def compare(data: Path, work: Path) -> None:
    peer = training(data, work)
    model = work / "models/chunking.crf.model"
    sentences = corpora.conll_text(data)
    tagging(peer, model, sentences, work)
    [start] = seconds(
        [HINT, "tag", model, corpora.write(work / "one.txt", sentences[:1])], repeats=31
    )
    cells("Start, load and tag one sentence", duration(start), "", "")
    ours, theirs = (file.stat().st_size / 1e6 for file in (model, peer.model))
    cells(
        "The `crf` model's file",
        f"{ours:.1f} MB",
        f"CRFsuite: {theirs:.1f} MB",
        f"{theirs / ours:.1f}×",
    )
