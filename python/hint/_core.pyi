from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

version: str

_Columns: TypeAlias = dict[str, Any]
_Documents: TypeAlias = Iterable[object] | None
_Matrix: TypeAlias = NDArray[np.float64]
_Weights: TypeAlias = dict[tuple[str, str], float]

class Model:
    @staticmethod
    def load(path: str, /) -> Model: ...
    @staticmethod
    def from_bytes(data: bytes, /) -> Model: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: str, /) -> None: ...
    def inputs(self) -> list[str]: ...
    def tasks(self) -> list[tuple[str, tuple[bool, list[str]]]]: ...
    def tag(
        self, columns: _Columns, documents: _Documents, task: str, threads: int, /
    ) -> list[list[str]]: ...
    def analyse(
        self, columns: _Columns, documents: _Documents, nbest: int, marginals: bool, threads: int, /
    ) -> list[str]: ...
    def answer(self, examples: Sequence[Sequence[str]], threads: int, /) -> str: ...
    def tag_file(
        self,
        path: str,
        source_format: str,
        columns: Sequence[str],
        encoding: str,
        format: str,
        nbest: int,
        marginals: bool,
        shard: tuple[int, int],
        write: Callable[[bytes], object],
        threads: int,
        /,
    ) -> None: ...
    def tokenise(self, text: str, /) -> list[list[str]]: ...

class Spec:
    @staticmethod
    def compile(
        path: str, text: str | None, overrides: Mapping[str, str], data: str, analyse: bool, /
    ) -> Spec: ...
    def audit(self, columns: _Columns, documents: _Documents, names: Sequence[str], /) -> str: ...

class Job:
    def __init__(
        self,
        spec: Spec,
        cache: str,
        files: dict[str, tuple[_Columns, _Documents]],
        executor: str | Callable[[str], bool] | None,
        threads: int,
        /,
    ) -> None: ...
    def run(self, only: Sequence[str], out: str, /) -> str: ...
    def train(self, system: str, /) -> Model: ...
    def plan(self, only: Sequence[str], /) -> str: ...
    def run_step(self, step: int, /) -> None: ...
    def run_trial(self, trial: int, out: str, /) -> None: ...

class Decoder:
    def __init__(
        self, spec: Spec, task: str, labels: Sequence[str], constraints: Sequence[str], /
    ) -> None: ...
    def decode(
        self,
        scores: _Matrix,
        transitions: _Matrix | None,
        columns: Mapping[str, Sequence[str]],
        nbest: int,
        marginals: bool,
        /,
    ) -> tuple[list[tuple[list[int], float]], list[str], _Matrix | None]: ...

def usual_out_folder(spec: str, /) -> str: ...
def fit_attributes(
    sentences: object, labels: object, learner: str, settings: Mapping[str, float | str], /
) -> Model: ...
def predict_attributes(model: Model, sentences: object, marginals: bool, /) -> list[Any]: ...
def attribute_weights(model: Model, /) -> tuple[_Weights, _Weights]: ...
