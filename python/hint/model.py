"""Trained models."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from hint import _core
from hint.errors import error
from hint.sentences import Path, Sentences, json_lines, split_columns


@dataclass(frozen=True)
class FileOptions:
    """The flags of `hint tag`; `source_format` is its `--from`."""

    columns: Sequence[str] = ()
    source_format: str = ""
    encoding: str = ""
    format: str = ""
    nbest: int = 0
    marginals: bool = False


class Model:
    """A trained model. It never changes, so threads may share it, and it pickles.

    Tagging releases the GIL and uses `threads` threads, or with 0 all cores.
    """

    def __init__(self, core: _core.Model) -> None:
        self._core = core
        tasks = dict(core.tasks())
        #: The columns that it must be given; for a structure, its fields.
        self.inputs = tuple(core.inputs())
        #: The labels of each task that it predicts, the main one last. Spans are in BIO.
        self.labels = {task: tuple(labels) for task, (_, labels) in tasks.items()}
        #: The tasks among those that are of spans.
        self.span_tasks = tuple(task for task, (spans, _) in tasks.items() if spans)

    def tag(
        self, sentences: Sentences, *, task: str | None = None, threads: int = 0
    ) -> list[list[str]]:
        """The labels of each sentence, for the main task unless `task` names another."""
        if task is not None and task not in self.labels:
            raise error("unknown-name", f"the model predicts {', '.join(self.labels)}, not {task}")
        name = task or next(reversed(self.labels), "")
        return self._core.tag(*self._columns(sentences), name, threads)

    def analyse(
        self, sentences: Sentences, *, nbest: int = 0, marginals: bool = False, threads: int = 0
    ) -> list[dict[str, Any]]:
        """For each sentence, what `hint tag --format jsonl` gives: spans with confidences and more."""
        columns, documents = self._columns(sentences)
        first = next(iter(columns))
        if isinstance(columns[first], Iterator):
            columns[first] = list(columns[first])
        batches = self._core.analyse(columns, documents, nbest, marginals, threads)
        records = (record for batch in batches for record in json_lines(batch))
        return [
            next(records) if len(sentence) else {"tokens": [], "labels": [], "spans": []}
            for sentence in columns[first]
        ]

    def answer(
        self, examples: Iterable[Mapping[str, str]], *, threads: int = 0
    ) -> list[dict[str, Any]]:
        """For the model of a structure: the best structure of each example, and its score."""
        rows = [[example[field] for field in self.inputs] for example in examples]
        return json_lines(self._core.answer(rows, threads))

    def tokenise(self, text: str) -> list[list[str]]:
        """The sentences of a text, split as `hint tag --text` would split them."""
        return [s for line in text.splitlines() for s in self._core.tokenise(line)]

    def tag_file(self, path: Path, out: Path, *, threads: int = 0, **options: Any) -> None:
        """Streams a file through the model into `out`. The options are those of `FileOptions`."""
        with replacing(out, path) as file:
            self._tag_shard(path, FileOptions(**options), (0, 1), file.write, threads)

    def save(self, path: Path) -> None:
        """Replaces no file but a model."""
        self._core.save(os.fspath(path))

    def to_bytes(self) -> bytes:
        return self._core.to_bytes()

    @staticmethod
    def from_bytes(data: bytes) -> "Model":
        return Model(_core.Model.from_bytes(data))

    def __reduce__(self) -> tuple[Callable[[bytes], "Model"], tuple[bytes]]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return (
            f"<hint.Model: {', '.join(self.inputs)} -> {', '.join(self.labels) or 'a structure'}>"
        )

    def _columns(self, sentences: Sentences) -> tuple[dict[str, Any], Iterable[object] | None]:
        if not self.labels:
            raise error("bad-flags", "this is the model of a structure; use its answer()")
        return split_columns(sentences, self.inputs)

    def _tag_shard(
        self,
        path: Path,
        options: FileOptions,
        shard: tuple[int, int],
        write: Callable[[bytes], object],
        threads: int,
    ) -> None:
        reading = options.source_format, options.columns, options.encoding
        writing = options.format, options.nbest, options.marginals
        self._core.tag_file(os.fspath(path), *reading, *writing, shard, write, threads)


def load_model(path: Path) -> Model:
    return Model(_core.Model.load(os.fspath(path)))


@contextmanager
def replacing(out: Path, source: Path) -> Iterator[BinaryIO]:
    """A file that becomes `out` once it is whole. That may not be its source."""
    if os.path.exists(out) and not os.path.isfile(out):
        raise error("cannot-write", f"{os.fspath(out)} is not a regular file")
    if os.path.exists(out) and os.path.exists(source) and os.path.samefile(out, source):
        raise error("cannot-write", f"the output would replace the input, {os.fspath(source)}")
    temporary = f"{os.fspath(out)}.{secrets.token_hex(4)}.tmp"
    try:
        with open(temporary, "xb") as file:
            yield file
        os.replace(temporary, out)
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)
