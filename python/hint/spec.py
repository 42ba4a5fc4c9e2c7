"""Specs: compiling them, and running, training, auditing and decoding by them."""

import json
import os
import pathlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hint import _core
from hint.decoding import Decoder
from hint.model import Model
from hint.results import Results
from hint.sentences import Names, Path, Sentences, as_names, split_columns

#: Judges structures. A function gets the example's fields and the structure as text, and says
#: whether that is right; it is called on one thread at a time. A string is a command for the shell.
Executor = Callable[[dict[str, str], str], bool] | str
Settings = Mapping[str, str | float | bool]


@dataclass(frozen=True)
class Audit:
    """As `hint audit --json`. Sequences, and the offending `tokens` in each, count from 0."""

    sequences: int
    compatible: int
    constraints: list[dict[str, Any]]
    violations: list[dict[str, Any]]


class Spec:
    """A compiled spec; `load` and `compile` make one.

    In `run`, `train` and `plan`, `files` maps a path as the spec writes it to sentences that stand
    in for that file. `threads` is 0 for all cores.
    """

    def __init__(
        self, path: str, text: str | None, overrides: Mapping[str, str], data: str, analyse: bool
    ) -> None:
        self._core = _core.Spec.compile(path, text, overrides, data, analyse)
        self.path = path
        self._recipe = (os.path.abspath(path), text, overrides, data and os.path.abspath(data))

    def run(
        self,
        out: Path | None = None,
        *,
        only: Names = (),
        cache: Path | bool = True,
        files: Mapping[str, Sentences] | None = None,
        executor: Executor | None = None,
        threads: int = 0,
    ) -> Results:
        """As `hint run`. The cache lies in `out`, unless `cache` is another folder or False."""
        folder, cache_folder = self._folders(out, cache)
        text = self._job(cache_folder, files, executor, threads).run(as_names(only), folder)
        return Results(json.loads(text), pathlib.Path(folder))

    def train(
        self,
        system: str = "",
        *,
        cache: Path | None = None,
        files: Mapping[str, Sentences] | None = None,
        executor: Executor | None = None,
        threads: int = 0,
    ) -> Model:
        """As `hint train`. `system` may be `experiment.system`, or left out if there is only one."""
        return Model(self._job(os.fspath(cache or ""), files, executor, threads).train(system))

    def plan(
        self, *, only: Names = (), files: Mapping[str, Sentences] | None = None
    ) -> dict[str, Any]:
        """As `hint plan`."""
        plan: dict[str, Any] = json.loads(self._job("", files).plan(as_names(only)))
        return plan

    def audit(self, sentences: Sentences, *, constraints: Names = ()) -> Audit:
        """Where labelled sentences break these constraints, or the spec's own."""
        columns, documents = split_columns(sentences)
        lists = {name: list(column) for name, column in columns.items()}
        return Audit(**json.loads(self._core.audit(lists, documents, as_names(constraints))))

    def decoder(self, task: str, labels: Sequence[str], *, constraints: Names = ()) -> Decoder:
        """For scores whose columns stand for `labels`, in BIO for a task of spans."""
        return Decoder(self, task, list(labels), as_names(constraints))

    def __reduce__(self) -> tuple[type["Spec"], tuple[object, ...]]:
        return Spec, (*self._recipe, False)

    def __repr__(self) -> str:
        return f"<hint.Spec: {self.path}>"

    def _folders(self, out: Path | None, cache: Path | bool) -> tuple[str, str]:
        folder = os.fspath(out) if out is not None else _core.usual_out_folder(self.path)
        if isinstance(cache, bool):
            return folder, os.path.join(folder, "cache") if cache else ""
        return folder, os.fspath(cache)

    def _job(
        self,
        cache: str,
        files: Mapping[str, Sentences] | None,
        executor: Executor | None = None,
        threads: int = 0,
    ) -> _core.Job:
        given = {path: split_columns(sentences) for path, sentences in (files or {}).items()}
        judge = _judge(executor) if callable(executor) else executor
        return _core.Job(self._core, cache, given, judge, threads)


def _judge(executor: Callable[[dict[str, str], str], bool]) -> Callable[[str], bool]:
    def judge(text: str) -> bool:
        request = json.loads(text)
        right = executor(request["input"], request["output"])
        if not isinstance(right, bool | np.bool_):
            raise TypeError(f"an executor must return True or False, not {right!r}")
        return bool(right)

    return judge


def _overrides(settings: Settings | None) -> dict[str, str]:
    return {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in (settings or {}).items()
    }


def load(path: Path, *, set: Settings | None = None, data: Path = "") -> Spec:
    """Compiles a file. `set` and `data` are as `--set` and `--data`."""
    return Spec(os.fspath(path), None, _overrides(set), os.fspath(data), True)


def compile(
    text: str, *, path: Path = "spec.hint", set: Settings | None = None, data: Path = ""
) -> Spec:
    """Compiles a text, as if it lay at `path`."""
    return Spec(os.fspath(path), text, _overrides(set), os.fspath(data), True)
