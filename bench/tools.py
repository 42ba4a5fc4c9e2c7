"""Scoring, auditing, class induction and the adapters, beside what a Python user would reach for."""

from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import seqeval.metrics
import sklearn_crfsuite
import spacy
from scipy.sparse import coo_matrix
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

import corpora
import crfsuite
import hint
import hint.sklearn
import hint.spacy
from corpora import Sentence
from measure import HINT, ROOT, row, seconds, timed

RULES = """
task pos: tags
task chunk: spans
constraint nouns: pos == "NNP" implies inside chunk
constraint short: length(chunk) <= 6
"""


def plain_audit(sentences: list[Sentence]) -> int:
    """The number of sentences that meet RULES."""
    compatible = 0
    for sentence in sentences:
        length, broken, before = 0, False, "O"
        for _, pos, chunk in sentence:
            length = (
                0
                if chunk == "O"
                else length + 1
                if chunk[0] == "I" and chunk[2:] == before[2:]
                else 1
            )
            broken, before = broken or length > 6 or (pos == "NNP" and length == 0), chunk
        compatible += not broken
    return compatible


def audit_and_score(sentences: list[Sentence], work: Path) -> None:
    columns = {
        name: corpora.column(sentences, c) for c, name in enumerate(["word", "pos", "chunk"])
    }
    spec = hint.compile(RULES)
    differing = abs(spec.audit(columns).compatible - plain_audit(sentences))
    ours, theirs = seconds(partial(spec.audit, columns), partial(plain_audit, sentences))
    row(
        "Python: audit the CoNLL text by two rules",
        ours,
        "a loop written for them",
        theirs,
        f"counts differ by {differing}",
    )

    chunks = columns["chunk"]
    guesses = [[s[0], *s[:-1]] for s in chunks]
    file = corpora.write(
        work / "scored.txt", [[[a, b] for a, b in zip(*pair)] for pair in zip(chunks, guesses)]
    )
    ours, theirs = seconds(
        [HINT, "eval", file], partial(seqeval.metrics.f1_score, chunks, guesses), repeats=3
    )
    row("`hint eval` of that text", ours, "seqeval, in memory", theirs)


def induce(sentences: list[list[str]]) -> None:
    """The steps of `classes`, at the same sizes."""
    counts = Counter(word for sentence in sentences for word in sentence)
    rank = {word: r for r, (word, _) in enumerate(counts.most_common(), 1)}
    ids = np.array([r for sentence in sentences for r in (*map(rank.__getitem__, sentence), 0, 0)])
    kinds = np.minimum(ids, 10_000)
    cells = (
        np.tile(ids, 4),
        np.concatenate([np.roll(kinds, k) + 10_001 * i for i, k in enumerate((-2, -1, 1, 2))]),
    )
    words = sum(count > 1 for count in counts.values())
    matrix = coo_matrix((np.ones(len(cells[0]), np.float32), cells)).tocsr()[1 : words + 1].sqrt()
    vectors = normalize(randomized_svd(normalize(matrix), 100, n_iter=2, random_state=1)[0])
    for size in (128, 512):
        KMeans(size, init="random", n_init=1, max_iter=12, random_state=1).fit(
            vectors[:30_000]
        ).predict(vectors)


def classes(data: Path, work: Path) -> None:
    sentences = corpora.column(corpora.news(data, 20), 0)
    spec = hint.load(ROOT / "bench/raw_text.hint", data=data)
    with threadpool_limits(1):
        ours, theirs = seconds(
            partial(spec.train, "induced", threads=1), partial(induce, sentences), repeats=3
        )
    row(
        "Induce word classes from 3 million tokens",
        ours,
        "SciPy and scikit-learn, in memory",
        theirs,
    )


def estimator(train: list[Sentence], test: list[Sentence]) -> None:
    X, new = (
        [[dict.fromkeys(names, 1.0) for names in crfsuite.standard(s)] for s in part]
        for part in (train, test)
    )
    y = corpora.column(train, -1)
    settings = {"algorithm": "lbfgs", "c1": 0.1, "c2": 0.1, "max_iterations": 100}
    theirs, peer = timed(lambda: sklearn_crfsuite.CRF(**settings).fit(X, y))
    note = corpora.accuracy(test, list(peer.predict(new)))
    for name, crf in [
        ("with the same settings", hint.sklearn.CRF().set_params(**settings)),
        ("with its defaults", hint.sklearn.CRF()),
    ]:
        ours, _ = timed(partial(crf.fit, X, y))
        row(
            f"`hint.sklearn` fit, {name}",
            ours,
            "sklearn-crfsuite",
            theirs,
            corpora.accuracy(test, list(crf.predict(new))),
            note,
        )
    ours, theirs = seconds(partial(crf.predict, new), partial(peer.predict, new))
    row("`hint.sklearn` predict", ours, "sklearn-crfsuite", theirs)
    ours, model = timed(partial(hint.train, corpora.column(train, 0), y))
    theirs, _ = timed(
        lambda: sklearn_crfsuite.CRF(**settings).fit(list(map(crfsuite.standard, train)), y)
    )
    note_of_ours = corpora.accuracy(test, model.tag(corpora.column(test, 0)))
    row("`hint.train`", ours, "sklearn-crfsuite with its features", theirs, note_of_ours, note)


def in_spacy(data: Path, work: Path) -> None:
    train = corpora.read(data / "conll2003/eng.testa.gz")
    model = hint.train(corpora.column(train, 0), corpora.column(train, -1))
    model.save(work / "names.model")
    texts = [" ".join(words) for words in corpora.column(corpora.news(data, 1), 0)]
    nlp = spacy.blank("en")
    neural = nlp.add_pipe("ner")
    neural.add_label("PER")  # type: ignore[attr-defined]
    nlp.initialize()
    component = hint.spacy.EntityTagger(model)
    docs = [list(map(nlp.make_doc, texts)) for _ in range(2)]
    with threadpool_limits(1):
        ours, _ = timed(lambda: list(component.pipe(docs[0])))
        theirs, _ = timed(lambda: list(nlp.pipe(docs[1])))
    row("The spaCy component on 155,000 tokens", ours, "spaCy's `ner`, untrained", theirs)
    (work / "raw.txt").write_text("\n".join(texts))
    ours, theirs = seconds(
        [HINT, "tag", work / "names.model", work / "raw.txt", "--text", "-j1"],
        lambda: list(spacy.blank("en").pipe(texts)),
        repeats=3,
    )
    row("`hint tag --text` of those", ours, "spaCy's tokenizer alone", theirs)


def compare(data: Path, work: Path) -> None:
    audit_and_score(corpora.conll_text(data), work)
    classes(data, work)
    train, test = corpora.tagged(data, 45)
    estimator(train[:2000], test)
    in_spacy(data, work)
