"""Times processes and functions, and prints rows of results."""

import gc
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
HINT = ROOT / "build" / "hint"

Command = Sequence[str | Path]
Job = Command | Callable[[], object]
T = TypeVar("T")


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The inputs of all the jobs are left out of garbage collection, which would dwarf some."""
    gc.freeze()
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _once(job: Job) -> float:
    if callable(job):
        return timed(job)[0]
    # A virtual machine may have handed its free memory back, and would charge the first run for it.
    with tempfile.TemporaryFile() as sink:
        run = partial(subprocess.run, job, check=True, stdout=sink, stderr=sink)
        first = timed(run)[0]
        return first if first > 5 else timed(run)[0]


def seconds(*jobs: Job, repeats: int = 7) -> list[float]:
    """The median run of each job. They take turns, so that noise hits all alike."""
    rounds = [[_once(job) for job in jobs] for _ in range(repeats)]
    return [statistics.median(runs) for runs in zip(*rounds)]


def megabytes(command: Command) -> str:
    """GNU time reports the memory: a child of this process would inherit its peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        _once(["time", "-f", "%M", "-o", report.name, *command])
        return f"{int(report.read()) * 1024 / 1e6:.0f} MB"


def train(spec: str, system: str, data: Path, work: Path, *flags: str) -> Path:
    model = work / f"{system}.model"
    output_of([HINT, "train", ROOT / spec, "--data", data, "--system", system, "-o", model, *flags])
    return model


def duration(time: float) -> str:
    return f"{time:.3g} s" if time >= 1 else f"{time * 1000:.3g} ms"


def cells(*texts: str) -> None:
    print("| " + " | ".join(texts) + " |", flush=True)


def row(
    job: str, ours: float, peer: str, theirs: float, note: str = "", peer_note: str = ""
) -> None:
    ratio = theirs / ours
    cells(
        job,
        ", ".join(filter(None, [duration(ours), note])),
        ", ".join(filter(None, [f"{peer}: {duration(theirs)}", peer_note])),
        f"{ratio:.0f}×" if ratio >= 30 else f"{ratio:.1f}×" if ratio >= 2 else f"{ratio:.2f}×",
    )
