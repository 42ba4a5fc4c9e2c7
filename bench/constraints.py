"""What constraints cost: checking them, tagging under them, and exact decoding beside CBC."""

import json
from pathlib import Path

from measure import HINT, ROOT, Command, conll_text, output_of, row, time_each, write_sentences


def train(spec: str, system: str, data: Path, work: Path, *flags: str) -> Path:
    model = work / f"{system}.model"
    output_of([HINT, "train", ROOT / spec, "--data", data, "--system", system, "-o", model, *flags])
    return model


def time_checks() -> None:
    largest = max((ROOT / "stdlib").glob("*.hint"), key=lambda file: file.stat().st_size)
    for spec in (largest, ROOT / "specs/citations.hint"):
        [check] = time_each([HINT, "check", spec])
        row(f"check {spec.relative_to(ROOT)}", f"{check.seconds * 1000:.0f} ms", "", "")


def time_one_back(data: Path, work: Path) -> None:
    text = write_sentences(work / "all.txt", conll_text(data))
    for task in ("chunks", "entities"):
        commands: list[Command] = []
        for system in ("free", "constrained"):
            model = train("bench/one_back.hint", f"{task}.{system}", data, work)
            commands.append([HINT, "tag", model, text, "-j1", "--columns", "word,pos,chunk"])
        free, constrained = time_each(*commands, repeats=11)
        row(
            f"tag {task} under one-back rules",
            f"{constrained.seconds:.3f} s",
            f"without rules {free.seconds:.3f} s",
            f"{free.seconds / constrained.seconds:.0%}",
        )


def time_citations(data: Path, work: Path) -> None:
    for system in ("hard_rules", "soft_rules"):
        model = train("specs/citations.hint", system, data, work, "--set", "draw=0")
        test = data / "citations/citation_test.txt.gz"
        result = json.loads(output_of([ROOT / "build/bench/hint_bench_cbc", model, test]))
        row(
            f"decode citations, {system}",
            f"{result['hint'] * 1000:.0f} ms, {result['differing']} optima differ",
            f"CBC {result['cbc']:.1f} s",
            f"{result['cbc'] / result['hint']:.0f}x",
        )


def compare(data: Path, work: Path) -> None:
    time_checks()
    time_one_back(data, work)
    time_citations(data, work)
