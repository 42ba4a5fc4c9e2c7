"""Decoding another model's scores, beside OpenFst. Its lattices are built beforehand."""

import json
import math
from functools import partial
from pathlib import Path

import numpy as np
import pywrapfst as fst

import hint
from measure import HINT, row, seconds

TYPES = ["PER", "LOC", "ORG", "MISC"]
LABELS = ["O", *(f"{position}-{name}" for name in TYPES for position in "BI")]
SPEC = f"""
alphabet Entity {{ {", ".join(TYPES)} }}
task entity: spans Entity
constraint few: count(PER) <= 1 and count(LOC) <= 1
"""
Scores = np.typing.NDArray[np.float64]


def lattice(scores: Scores, arcs: str) -> fst.VectorFst:
    machine = fst.VectorFst(arcs)
    machine.add_states(len(scores) + 1)
    for t, y in np.ndindex(scores.shape):
        machine.add_arc(
            t, fst.Arc(y + 1, y + 1, fst.Weight(machine.weight_type(), -scores[t, y]), t + 1)
        )
    return machine.set_start(0).set_final(len(scores))


def acceptor(arcs: str) -> fst.VectorFst:
    """The well-formed outputs that meet SPEC. A state is the open type and the spans so far."""
    states = [
        (name, people, places) for name in ["", *TYPES] for people in (0, 1) for places in (0, 1)
    ]
    machine = fst.VectorFst(arcs)
    machine.add_states(len(states))
    for source, (name, people, places) in enumerate(states):
        machine.set_final(source)
        for y, label in enumerate(LABELS, 1):
            target = label[2:], people + (label == "B-PER"), places + (label == "B-LOC")
            if target in states and (label[0] != "I" or label[2:] == name):
                machine.add_arc(
                    source,
                    fst.Arc(y, y, fst.Weight.one(machine.weight_type()), states.index(target)),
                )
    return machine.set_start(0).arcsort()


def compare(data: Path, work: Path) -> None:
    random = np.random.default_rng(1)
    inputs = [
        random.normal(size=(25, len(LABELS))) + 3 * np.eye(len(LABELS))[0] for _ in range(2000)
    ]
    decoder = hint.compile(SPEC).decoder("entity", LABELS)
    lattices, logs = ([lattice(scores, arcs) for scores in inputs] for arcs in ("standard", "log"))
    rules, log_rules = acceptor("standard"), acceptor("log")

    def ours(nbest: int = 0, marginals: bool = False) -> list[hint.Decoded]:
        return [decoder.decode(scores, nbest=nbest, marginals=marginals) for scores in inputs]

    def shortest(count: int) -> list[fst.MutableFst]:
        return [fst.shortestpath(fst.compose(each, rules), nshortest=count) for each in lattices]

    def sums() -> object:
        products = (fst.compose(each, log_rules) for each in logs)
        return [(fst.shortestdistance(p), fst.shortestdistance(p, reverse=True)) for p in products]

    costs = [float(fst.shortestdistance(path, reverse=True)[path.start()]) for path in shortest(1)]
    differing = sum(
        not math.isclose(-cost, best.score, abs_tol=1e-3) for cost, best in zip(costs, ours())
    )
    times = seconds(ours, partial(shortest, 1), repeats=3)
    row(
        "Python: decode 2,000 arrays under two counts",
        times[0],
        "OpenFst",
        times[1],
        f"{differing} optima differ",
    )
    (work / "rules.hint").write_text(SPEC)
    lines = (json.dumps({"labels": LABELS, "scores": s.round(4).tolist()}) + "\n" for s in inputs)
    (work / "scores.jsonl").write_text("".join(lines))
    [whole] = seconds(
        [HINT, "decode", work / "rules.hint", work / "scores.jsonl", "--task", "entity", "-j1"]
    )
    row("The same by `hint decode`, from JSON", whole, "OpenFst", times[1])
    times = seconds(partial(ours, 10), partial(shortest, 10), repeats=3)
    row("Python: the 10 best", times[0], "OpenFst", times[1])
    times = seconds(partial(ours, 0, True), sums, repeats=3)
    row("Python: marginals", times[0], "OpenFst's forward and backward sums", times[1])
