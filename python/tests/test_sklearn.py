import inspect
import pickle

import numpy as np
import pycrfsuite
import pytest
import sklearn_crfsuite
import sklearn_crfsuite.metrics
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV

import hint
from hint.sklearn import CRF, metrics


def features(sentence):
    return [
        {
            "bias": 1.0,
            "lower": word.lower(),
            "title": word.istitle(),
            "length": np.float32(len(word) / 10),
            "before": {"word": sentence[t - 1], "ends": [sentence[t - 1][-2:]]} if t else {},
            b"letters": set(word[:2]),
        }
        for t, word in enumerate(sentence)
    ]


@pytest.fixture
def data(labelled, gold):
    return (
        list(map(features, labelled["word"])),
        labelled["entity"],
        list(map(features, gold["word"])),
    )


def test_it_learns_what_sklearn_crfsuite_learns(data):
    X, y, new = data
    settings = {"algorithm": "lbfgs", "c1": 0.1, "c2": 0.1, "all_possible_transitions": True}
    ours, theirs = CRF(**settings).fit(X, y), sklearn_crfsuite.CRF(**settings).fit(X, y)
    assert sorted(ours.classes_) == sorted(theirs.classes_)
    assert ours.score(new, theirs.predict(new)) > 0.98
    pairs = zip(ours.predict_marginals(new), theirs.predict_marginals(new))
    gaps = [abs(a[label] - b[label]) for s, t in pairs for a, b in zip(s, t) for label in b]
    assert np.mean(gaps) < 0.01
    strongest = sorted(theirs.state_features_, key=theirs.state_features_.get)[-3:]
    assert all(ours.state_features_[key] > 1 for key in strongest)
    assert ours.transition_features_["B-PER", "I-PER"] > 0


def test_attributes_are_named_as_python_crfsuite_names_them(data):
    X, y, _ = data
    named = [pycrfsuite.ItemSequence(sentence).items() for sentence in X]
    ours, flat = (CRF(c2=1).fit(sentences, y) for sentences in (X, named))
    assert ours.state_features_ == pytest.approx(flat.state_features_, abs=0.01)
    assert CRF().fit([[["a"], ["b"]]], [["x", "y"]]).predict_single([{"b": True}]) == ["y"]


def test_it_takes_the_same_parameters():
    assert list(inspect.signature(CRF).parameters) == list(
        inspect.signature(sklearn_crfsuite.CRF).parameters
    )


@pytest.mark.parametrize("algorithm", [None, "lbfgs", "l2sgd", "ap"])
def test_each_algorithm_fits_and_pickles(data, algorithm):
    X, y, _ = data
    crf = pickle.loads(pickle.dumps(CRF(algorithm).fit([[], *X], [[], *y])))
    assert crf.score(X, y) > 0.9 and crf.predict([[]]).tolist() == [[]]
    with pytest.raises(NotFittedError):
        clone(crf).predict(X)


def test_it_works_in_a_grid_search_on_several_processes(data):
    X, y, _ = data
    scorer = make_scorer(metrics.flat_f1_score, average="weighted")
    search = GridSearchCV(CRF("lbfgs"), {"c2": [1000, 0.1]}, scoring=scorer, cv=3, n_jobs=2)
    assert search.fit(X, y).best_params_ == {"c2": 0.1}


def test_its_metrics_are_the_same(data, gold):
    X, y, new = data
    labels = gold["entity"], CRF().fit(X, y).predict(new).tolist()
    for name, options in [
        ("flat_accuracy_score", {}),
        ("sequence_accuracy_score", {}),
        ("flat_classification_report", {"digits": 3}),
        *((f"flat_{n}_score", {"average": "macro"}) for n in ("precision", "recall", "f1")),
    ]:
        assert getattr(metrics, name)(*labels, **options) == getattr(
            sklearn_crfsuite.metrics, name
        )(*labels, **options)


def test_it_says_what_it_ignores_or_cannot_take(data):
    X, y, _ = data
    with pytest.warns(hint.HintWarning, match="min_freq"):
        CRF(min_freq=2, model_filename="a.model").fit(X, y)
    assert CRF(model_filename="a.model").score(X, y) > 0.9
    with pytest.raises(hint.Error, match="<sentences>:1: this sentence has 1 token but 2 labels"):
        CRF().fit([[{}]], [["a", "b"]])
    with pytest.raises(hint.Error, match='<sentences>:1:2: "x" is nan'):
        CRF().fit([[{}, {"x": np.nan}]], [["a", "b"]])
