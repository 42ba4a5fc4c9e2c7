"""Training without writing a spec."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from hint.errors import error
from hint.model import Model
from hint.sentences import DOCUMENT, Sentences, split_columns
from hint.spec import compile

_SPAN_TAG = re.compile(r"[BIESLUM]-.+")

_SPEC = """\
import "std/features.hint"
task label: {kind} {{ features: chosen, learner: {learner} }}
features chosen {{ {features} }}
{inputs}
data labelled = conll("<sentences>", columns: [{columns}, label])
experiment training {{ system model = supervised(label, labelled) }}
"""


def _are_spans(labels: Iterable[Sequence[str]]) -> bool:
    distinct = set(chain.from_iterable(labels)) - {"O"}
    return bool(distinct) and all(_SPAN_TAG.fullmatch(str(label)) for label in distinct)


def train(
    sentences: Sentences,
    labels: Iterable[Sequence[str]],
    *,
    spans: bool | None = None,
    features: str | None = None,
    learner: str = "crf()",
) -> Model:
    """Trains a tagger for the task `label`. For constraints and hints, use `Spec.train`.

    The labels are spans if all but O are like B-PER, unless `spans` says. `features` and `learner`
    are in the spec language. The usual features are the standard ones, and each further column in a
    window of two.
    """
    columns, documents = split_columns(sentences)
    for name in columns:
        if name == "label" or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            raise error("bad-field", f"a column cannot be called {name!r}")
    labels = list(labels) if isinstance(labels, Iterator) else labels
    usual = ("standard" if name == "word" else f"{name}[-2..2]" for name in columns)
    text = _SPEC.format(
        kind="spans" if (_are_spans(labels) if spans is None else spans) else "tags",
        learner=learner,
        features=features or ", ".join(usual),
        inputs="\n".join(f"input {name}" for name in columns if name != "word"),
        columns=", ".join(columns),
    )
    given = {**columns, "label": labels, DOCUMENT: documents}
    return compile(text, path="<hint.train>").train(files={"<sentences>": given})
