"""Runs and times whole processes, and prints rows of results."""

import gzip
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HINT = ROOT / "build" / "hint"
REPEATS = 7

Command = Sequence[str | Path]
Sentence = list[list[str]]


@dataclass
class Timing:
    seconds: float
    megabytes: float


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def time_once(command: Command) -> Timing:
    """GNU time reports the memory: a child of this process would inherit its peak."""
    with tempfile.NamedTemporaryFile("r") as report, tempfile.TemporaryFile() as sink:
        start = time.perf_counter()
        measured: Command = ["time", "-f", "%M", "-o", report.name, *command]
        subprocess.run(measured, check=True, stdout=sink, stderr=sink)
        return Timing(time.perf_counter() - start, int(report.read()) * 1024 / 1e6)


def time_each(*commands: Command, repeats: int = REPEATS) -> list[Timing]:
    """The median run of each command. They take turns, so that noise hits all alike."""
    rounds = [[time_once(command) for command in commands] for _ in range(repeats)]
    return [sorted(runs, key=lambda run: run.seconds)[repeats // 2] for runs in zip(*rounds)]


def read_sentences(path: Path) -> list[Sentence]:
    text = gzip.decompress(path.read_bytes()).decode()
    blocks = [[line.split() for line in block.split("\n") if line] for block in text.split("\n\n")]
    return [block for block in blocks if block and block[0][0] != "-DOCSTART-"]


def write_sentences(path: Path, sentences: list[Sentence]) -> Path:
    path.write_text("".join("".join(" ".join(row) + "\n" for row in s) + "\n" for s in sentences))
    return path


def conll_text(data: Path) -> list[Sentence]:
    """The word, tag and chunk of all five CoNLL files."""
    files = sorted([*data.glob("conll2000/*.gz"), *data.glob("conll2003/*.gz")])
    return [[row[:3] for row in sentence] for file in files for sentence in read_sentences(file)]


def row(job: str, ours: str, theirs: str, ratio: str) -> None:
    print(f"| {job:<38} | {ours:<32} | {theirs:<32} | {ratio:>6} |", flush=True)
