"""Runs a spec's step graph, and tags large corpora, on a Dask cluster.

Workers need this package, and must see the files at the same paths. Every task is pure and writes
atomically, so Dask may run it again when a worker dies.
"""

import os
import pickle
import tempfile
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from distributed import Client, Future, get_client

from hint.errors import Diagnostic, Error, error, holding_warnings, warn
from hint.model import FileOptions, Model, replacing
from hint.results import Results
from hint.sentences import DOCUMENT, Names, Path, Sentences, as_names, split_columns
from hint.spec import Executor, Spec

Files = Mapping[str, Sentences] | None


def run(
    spec: Spec,
    out: Path | None = None,
    *,
    client: Client | None = None,
    only: Names = (),
    cache: Path | None = None,
    files: Files = None,
    executor: Executor | None = None,
) -> Results:
    """As `Spec.run`, with each training and each scoring as a task, on one thread.

    They leave their results in the cache, from which this process then writes the report. Steps
    that ask the executor cannot be cached, and so run here.
    """
    client = client or get_client()
    folder, cache_folder = map(os.path.abspath, spec._folders(out, cache or True))
    only = as_names(only)
    plan = spec.plan(only=only, files=files)
    job = _share(client, (spec, cache_folder, files))
    steps: dict[int, Future[Any]] = {}

    def submit(node: dict[str, Any], *task: Any) -> "Future[Any]":
        after = [steps[step] for step in node["after"]]
        return _submit(client, node["title"], *task, job, node["id"], after)

    for step in plan["steps"]:
        if step["cached"]:
            steps[step["id"]] = submit(step, _run_step)
    trials = [submit(trial, _run_trial, folder) for trial in plan["trials"] if trial["cached"]]
    # The cache keeps their warnings, which the last run gives.
    _gather(client, [*steps.values(), *trials], quiet=True)
    return spec.run(out, only=only, cache=cache_folder, files=files, executor=executor)


def tag(
    model: Model,
    sentences: Sentences,
    *,
    client: Client | None = None,
    shard_sentences: int = 20_000,
) -> list[list[str]]:
    """As `Model.tag`, in shards of about that many sentences, never cut inside a document."""
    client = client or get_client()
    given, documents = split_columns(sentences, model.inputs)
    table = {name: list(column) for name, column in given.items()}
    count = len(table[model.inputs[0]])
    owners = table[DOCUMENT] = list(range(count) if documents is None else documents)
    if any(len(column) != count for column in table.values()):
        raise error("wrong-columns", "the columns differ in their numbers of sentences")
    cuts = [0]
    for s in range(1, count):
        if s - cuts[-1] >= shard_sentences and owners[s] != owners[s - 1]:
            cuts.append(s)
    shared = _share(client, model)
    shards = [
        _submit(client, "tag", _tag, shared, a, pickle.dumps({n: c[a:b] for n, c in table.items()}))
        for a, b in zip(cuts, [*cuts[1:], count])
    ]
    return [labels for shard in _gather(client, shards) for labels in shard]


def tag_file(
    model: Model,
    path: Path,
    out: Path,
    *,
    client: Client | None = None,
    shards: int = 0,
    **options: Any,
) -> None:
    """As `Model.tag_file`, and with the same bytes. With 0 there is a shard for each thread.

    Each shard reads the whole file, which is several times as fast as tagging it, and tags its own
    share. So a corpus of many files scales furthest.
    """
    client = client or get_client()
    shards = shards or max(1, sum(client.nthreads().values()))
    shared = _share(client, model)
    source, settings = os.path.abspath(path), FileOptions(**options)
    with ExitStack() as stack:
        whole = stack.enter_context(replacing(out, path))
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(dir=os.path.dirname(os.path.abspath(out)))
        )
        tasks = [
            _submit(client, "tag", _tag_shard, shared, source, settings, k, shards, folder)
            for k in range(shards)
        ]
        for pieces in zip_longest(*map(_pieces, _gather(client, tasks)), fillvalue=b""):
            whole.writelines(pieces)


def _key(title: str) -> str:
    """Unique, since the same call on changed files is another task."""
    return f"{title}-{uuid.uuid4().hex}"


def _share(client: Client, value: object) -> "Future[Any]":
    """A task rather than scattered data, which would be lost with the worker that held it."""
    future: Future[Any] = client.submit(pickle.loads, pickle.dumps(value), key=_key("load"))
    return future


def _submit(client: Client, title: str, *task: Any) -> "Future[Any]":
    return client.submit(_with_warnings, *task, key=_key(title))


def _with_warnings(work: Callable[..., Any], *arguments: Any) -> tuple[Any, list[Diagnostic]]:
    with holding_warnings() as held:
        return work(*arguments), held


def _gather(client: Client, tasks: "list[Future[Any]]", *, quiet: bool = False) -> list[Any]:
    try:
        outcomes = client.gather(tasks)
    except BaseException:
        client.cancel(tasks)
        raise
    for _, warnings in [] if quiet else outcomes:
        for warning in warnings:
            warn(warning)
    return [value for value, _ in outcomes]


def _run_step(job: tuple[Spec, str, Files], step: int, after: object) -> None:
    spec, cache, files = job
    spec._job(cache, files, threads=1).run_step(step)


def _run_trial(out: str, job: tuple[Spec, str, Files], trial: int, after: object) -> None:
    spec, cache, files = job
    spec._job(cache, files, threads=1).run_trial(trial, out)


def _tag(model: Model, first: int, table: bytes) -> list[list[str]]:
    def in_whole(diagnostic: Diagnostic) -> Diagnostic:
        return replace(diagnostic, line=diagnostic.line and first + diagnostic.line)

    try:
        with holding_warnings() as held:
            labels = model.tag(pickle.loads(table), threads=1)
    except Error as problem:
        raise Error(in_whole(problem.diagnostic)) from None
    for warning in held:
        warn(in_whole(warning))
    return labels


def _tag_shard(
    model: Model, path: str, options: FileOptions, shard: int, shards: int, folder: str
) -> str:
    name = os.path.join(folder, uuid.uuid4().hex)
    with open(name, "wb") as file:

        def write(piece: bytes) -> None:
            file.writelines([len(piece).to_bytes(8, "little"), piece])

        model._tag_shard(path, options, (shard, shards), write, threads=1)
    return name


def _pieces(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        while size := file.read(8):
            yield file.read(int.from_bytes(size, "little"))
