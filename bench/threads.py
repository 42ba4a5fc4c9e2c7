"""Two threads against one, and two Dask workers."""

from pathlib import Path

from distributed import Client

import corpora
import hint
import hint.dask
from measure import HINT, ROOT, Command, row, seconds, train


def gain(job: str, command: Command, repeats: int = 5) -> None:
    two, one = seconds([*command, "-j2"], [*command, "-j1"], repeats=repeats)
    row(job, two, "one thread", one)


def compare(data: Path, work: Path) -> None:
    model = train("specs/chunking.hint", "crf", data, work)
    sentences = corpora.conll_text(data)
    for copies in (1, 10):
        text = corpora.write(work / "all.txt", sentences * copies)
        gain(
            f"Two threads: tag {corpora.tokens(sentences) * copies:,} tokens",
            [HINT, "tag", model, text],
            15,
        )
    spec: Command = [ROOT / "bench/raw_text.hint", "--data", data]
    learn: Command = [HINT, "train", *spec, "-o", work / "taught.model", "--system"]
    gain("Two threads: label and filter a pool of 8 million tokens", [*learn, "filter"])
    gain("Two threads: a whole default `one_sided`", [*learn, "guarded"], 3)
    gain(
        "Two threads: a grid of 8",
        [HINT, "run", *spec, "--only", "grid", "--no-cache", "--out", work],
    )

    loaded = hint.load_model(model)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        far, near = seconds(
            lambda: hint.dask.tag_file(loaded, text, work / "far", format="jsonl"),
            lambda: loaded.tag_file(text, work / "near", threads=1, format="jsonl"),
            repeats=3,
        )
    row("Two Dask workers: tag the larger file as JSON", far, "one thread", near)
