"""The results of a run, as flat records."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hint.errors import error
from hint.model import Model, load_model

Record = dict[str, Any]


def _record(entry: Record, figures: Record) -> Record:
    subject = {key: entry[key] for key in ("experiment", "system", "task", "data")}
    taken = subject.keys() | figures.keys()
    params = {f"param_{k}" if k in taken else k: v for k, v in entry["params"].items()}
    low, high = entry["interval"]
    return {**subject, **params, **figures, "interval_low": low, "interval_high": high}


class Results:
    """Iterates over a record for each system, cell and corpus, so `pandas.DataFrame` takes it."""

    def __init__(self, raw: Record, folder: Path) -> None:
        #: All of results.json.
        self.raw = raw
        #: Has report.html, the models and the predictions.
        self.folder = folder
        self.records = [
            _record(
                run,
                {
                    **run["metrics"],
                    **run.get("training", {}),
                    **{f"{part}_seconds": time for part, time in run["seconds"].items()},
                    **{key: str(folder / run[key]) for key in ("model", "predictions")},
                },
            )
            for run in raw["runs"]
        ]
        self.comparisons = [
            _record(entry, {k: entry[k] for k in ("against", "test", "difference", "p", "verdict")})
            for entry in raw["comparisons"]
        ]

    def model(self, system: str, **values: object) -> Model:
        """The one model of that system whose record has these values, such as `n=20`."""
        wanted = {"system": system, **values}
        paths = {r["model"] for r in self.records if all(r.get(k) == v for k, v in wanted.items())}
        if len(paths) != 1:
            raise error("ambiguous-system", f"{len(paths)} scored models have {wanted}, not one")
        return load_model(paths.pop())

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def __repr__(self) -> str:
        return f"<hint.Results: {len(self)} runs in {self.folder}>"
