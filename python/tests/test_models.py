import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas
import pytest

import hint


def test_tags_and_details_are_those_of_the_command_line(model, gold, command):
    model.save("a.model")
    flags = ["--format", "jsonl", "--nbest", "2", "--marginals"]
    theirs = command("tag", "a.model", "test.txt", *flags, lines=True)
    assert model.analyse(gold, nbest=2, marginals=True) == theirs
    assert model.tag(gold["word"]) == [record["labels"] for record in theirs]
    model.tag_file("test.txt", "out.txt", marginals=True)
    assert Path("out.txt").read_bytes() == command("tag", "a.model", "test.txt", "--marginals")


def test_sentences_may_come_in_any_container_and_be_empty(model, gold):
    words = [[], *gold["word"][:2], [], ["\u2028", ""], []]
    labels = model.tag(words)
    assert list(map(len, labels)) == list(map(len, words))
    frame = pandas.DataFrame({"word": words, "other": range(len(words))}, index=range(6, 0, -1))
    for same in (
        iter(words),
        tuple(map(tuple, words)),
        [np.array(s) for s in words],
        frame,
        frame["word"],
    ):
        assert model.tag(same) == labels
    assert [record["labels"] for record in model.analyse(iter(words))] == labels
    assert model.tag([]) == []


@pytest.mark.parametrize("slip", ["A text", ["one", "sentence"], [[1]], [None], [[["deep"]]]])
def test_what_is_not_a_list_of_sentences_is_refused(model, slip):
    with pytest.raises(TypeError, match="expected a"):
        model.tag(slip)


def test_a_model_says_what_it_lacks_and_breaks(spec, gold):
    enforced = spec.train("enforced")
    with pytest.raises(hint.Error, match="the column pos is needed"):
        enforced.tag(gold["word"])
    with pytest.warns(hint.HintWarning, match="<sentences>:2: no output meets"):
        enforced.tag({"word": [[], ["Soler"]], "pos": [[], ["NNP"]], "chunk": [[], ["O"]]})


def test_results_depend_on_neither_threads_nor_batches(model, gold):
    expected = model.tag(gold["word"]) * 150
    words = gold["word"] * 150
    with ThreadPoolExecutor(4) as pool:
        for labels in pool.map(lambda threads: model.tag(words, threads=threads), [0, 1, 2, 64]):
            assert labels == expected


def test_tagging_lets_other_threads_run(model, gold):
    words, ran, go = gold["word"] * 1000, [], threading.Lock()
    go.acquire()
    other = threading.Thread(target=lambda: (go.acquire(), ran.append(True)))
    interval = sys.getswitchinterval()
    other.start()
    sys.setswitchinterval(1000)  # so that only a release lets it in
    try:
        go.release()
        model.tag(words, threads=1)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_model_pickles_and_damage_is_refused(model, gold):
    assert pickle.loads(pickle.dumps(model)).tag(gold) == model.tag(gold)
    with pytest.raises(hint.Error, match="damaged"):
        hint.Model.from_bytes(model.to_bytes()[:-9])


def test_nothing_of_the_users_is_replaced(model):
    before = Path("test.txt").read_bytes()
    with pytest.raises(hint.Error, match="not a hint model"):
        model.save("test.txt")
    with pytest.raises(hint.Error, match="replace the input"):
        model.tag_file("test.txt", "./test.txt")
    with pytest.raises(hint.Error, match="cannot read"):
        model.tag_file("missing.txt", "test.txt")
    with pytest.raises(hint.Error, match="format"):
        model.tag_file("test.txt", "out.txt", format="xml")
    assert Path("test.txt").read_bytes() == before and not list(Path().glob("*.tmp"))
