import itertools
import pickle

import numpy as np
import pytest

import hint

LABELS = ["I-PER", "O", "B-PER"]
RULES = """
task entity: spans Entity
alphabet Entity { PER }
constraint once: count(PER) <= 1
constraint verbs: word == "ran" implies not PER
"""


@pytest.fixture
def decoder():
    return pickle.loads(pickle.dumps(hint.compile(RULES).decoder("entity", LABELS)))


@pytest.mark.parametrize("seed", range(20))
def test_outputs_and_marginals_are_those_of_brute_force(decoder, seed):
    random = np.random.default_rng(seed)
    words = [str(word) for word in random.choice(["Ann", "ran", "Lee"], 5)]
    scores, steps = random.normal(size=(5, 3)).astype(np.float32), random.normal(size=(3, 3)).T
    found = {}
    for path in itertools.product(range(3), repeat=5):
        formed = path[0] != 0 and (1, 0) not in itertools.pairwise(path)
        if formed and path.count(2) <= 1 and all(y == 1 for y, w in zip(path, words) if w == "ran"):
            found[path] = scores[range(5), path].sum(dtype=float) + steps[path[:-1], path[1:]].sum()
    marginals = sum(np.exp(score) * np.eye(3)[list(path)] for path, score in found.items())
    decoded = decoder.decode(scores, words, transitions=steps, nbest=3, marginals=True)
    assert tuple(decoded.ids) == max(found, key=found.get)
    assert [score for _, score in decoded.nbest] == pytest.approx(sorted(found.values())[:-4:-1])
    assert decoded.marginals == pytest.approx(marginals / marginals[0].sum(), abs=1e-6)


@pytest.mark.parametrize("pool", ["first", "mean", "sum"])
def test_subwords_make_words(decoder, pool):
    scores = np.random.default_rng(1).normal(size=(8, 3))
    join = {"first": lambda rows: rows[0], "mean": lambda rows: rows.mean(0), "sum": sum}[pool]
    by_word = [join(scores[1:3]), np.zeros(3), join(scores[3:6])]
    words = ["Ann", "\u200b", "Lee"]
    ours = decoder.decode(
        scores, words, word_ids=[None, 0, 0, 2, 2, 2, None], pool=pool, marginals=True
    )
    assert ours.marginals == pytest.approx(decoder.decode(by_word, words, marginals=True).marginals)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scores": np.zeros((2, 4))}, "4 columns, but there are 3 labels"),
        ({"scores": np.zeros((1, 2, 3))}, "two dimensions"),
        ({"scores": np.full((2, 3), np.nan)}, "row 0 of scores has nan"),
        ({"scores": np.full((2, 3), -np.inf)}, "forbid every"),
        ({"transitions": np.zeros((2, 3))}, "3 rows"),
        ({"columns": ["Ann"]}, "word has 1 token"),
        ({"columns": None}, "reads the column word"),
        ({"word_ids": [0, 0]}, "truncated"),
        ({"word_ids": [1, 0]}, "start again"),
    ],
)
def test_bad_input_is_refused(decoder, arguments, message):
    with pytest.raises(hint.Error, match=message):
        decoder.decode(**{"scores": np.zeros((2, 3)), "columns": ["Ann", "ran"], **arguments})
