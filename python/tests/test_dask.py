import gzip
import os
import pickle
import signal
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import hint
import hint.dask


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def kill_a_worker(client):
    """The first worker to start a task with one of these titles is killed at once."""
    mark = os.path.abspath("killed")

    class Killer(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and key.startswith(("few_labels.hints", "tag")):
                try:
                    os.mkdir(mark)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(Killer(), name="killer")
    yield
    client.unregister_worker_plugin("killer")
    assert os.path.exists(mark)


def outcome(results):
    """All but the times."""
    runs = [{**run, "seconds": None} for run in results.raw["runs"]]
    files = [
        (results.folder / run[key]).read_bytes() for run in runs for key in ("model", "predictions")
    ]
    return {**results.raw, "runs": runs}, files


@pytest.mark.usefixtures("kill_a_worker")
def test_a_run_is_the_same_as_a_local_one_when_a_worker_dies(client):
    spec = hint.load("harbour.hint")
    assert outcome(hint.dask.run(spec, "far", client=client)) == outcome(spec.run("near"))


def test_the_workers_do_all_the_work(client, monkeypatch):
    spec, run = hint.load("harbour.hint"), hint.Spec.run

    kept = ("cache", "models", "predictions")

    def watched(*arguments, **options):
        stamps = lambda: {
            p: p.stat().st_mtime_ns for p in Path("far").glob("*/*") if p.parent.name in kept
        }
        before = stamps()
        results = run(*arguments, **options)
        assert len(before) > 27 and before.items() <= stamps().items()
        assert len(stamps()) == len(before) + len(results.comparisons)
        return results

    monkeypatch.setattr(hint.Spec, "run", watched)
    assert len(hint.dask.run(spec, "far", client=client)) == 9


def test_steps_that_ask_an_executor_run_at_home(client):
    sums = hint.load("examples/sums/sums.hint")
    executor = "python3 examples/sums/executor.py"
    far = hint.dask.run(sums, "far", client=client, executor=executor)
    assert outcome(far) == outcome(sums.run("near", executor=executor))


def test_a_workers_error_comes_home(client):
    Path("labelled.txt").write_text("Bruno B-PRE\n")
    with pytest.raises(hint.Error, match="labelled.txt:1: the label"):
        hint.dask.run(hint.load("harbour.hint"), client=client)


@pytest.mark.usefixtures("kill_a_worker")
def test_a_file_in_shards_gives_the_same_bytes_when_a_worker_dies(client, model):
    Path("large.gz").write_bytes(gzip.compress((Path("test.txt").read_bytes() + b"\n") * 300))
    for form in ("", "records", "csv"):
        model.tag_file("large.gz", "near", format=form)
        hint.dask.tag_file(model, "large.gz", "far", client=client, shards=3, format=form)
        assert Path("far").read_bytes() == Path("near").read_bytes()
    assert not list(Path().glob("tmp*"))


def test_lists_in_shards_keep_their_labels_and_places(client, spec, gold):
    model = pickle.loads(pickle.dumps(spec.train("enforced")))
    assert hint.dask.tag(model, gold, client=client, shard_sentences=7) == model.tag(gold)
    gold["chunk"][30] = ["O"] * len(gold["chunk"][30])
    with pytest.warns(hint.HintWarning, match="<sentences>:31: no output"):
        hint.dask.tag(model, gold, client=client, shard_sentences=7)
