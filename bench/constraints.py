"""What constraints cost: checking them, tagging under them, and exact decoding beside CBC."""

import json
from pathlib import Path

import corpora
from measure import HINT, ROOT, Command, cells, duration, output_of, row, seconds, train


def time_checks() -> None:
    largest = max((ROOT / "stdlib").glob("*.hint"), key=lambda file: file.stat().st_size)
    for spec in (largest, ROOT / "specs/citations.hint"):
        [check] = seconds([HINT, "check", spec])
        cells(f"`hint check {spec.relative_to(ROOT)}`", duration(check), "", "")


def time_one_back(data: Path, work: Path) -> None:
    text = corpora.write(work / "all.txt", corpora.conll_text(data))
    for task in ("chunks", "entities"):
        commands: list[Command] = []
        for system in ("free", "constrained"):
            model = train("bench/one_back.hint", f"{task}.{system}", data, work)
            commands.append([HINT, "tag", model, text, "-j1", "--columns", "word,pos,chunk"])
        free, constrained = seconds(*commands, repeats=11)
        row(f"Tag {task} under rules that look one label back", constrained, "without them", free)


def time_citations(data: Path, work: Path) -> None:
    for strength in ("hard", "soft"):
        model = train("specs/citations.hint", f"{strength}_rules", data, work, "--set", "draw=0")
        test = data / "citations/citation_test.txt.gz"
        result = json.loads(output_of([ROOT / "build/bench/hint_bench_cbc", model, test]))
        note = f"{result['differing']} optima differ"
        row(
            f"Decode 100 citations under 13 {strength} rules",
            result["hint"],
            "CBC",
            result["cbc"],
            note,
        )


def compare(data: Path, work: Path) -> None:
    time_checks()
    time_one_back(data, work)
    time_citations(data, work)
