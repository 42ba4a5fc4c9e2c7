"""The spaCy component "hint", which sets `doc.ents`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from hint.errors import error
from hint.model import Model, load_model
from hint.sentences import DOCUMENT


@Language.factory(
    "hint", default_config={"model": None, "columns": {}, "overwrite": True}, assigns=["doc.ents"]
)
def make_component(
    nlp: Language, name: str, model: str | None, columns: dict[str, str], overwrite: bool
) -> "EntityTagger":
    return EntityTagger(model, columns, overwrite)


class EntityTagger:
    """`model` is a `Model` or its file, whose main task is of spans.

    `columns` names the token attribute for each input but `word`, as in {"pos": "tag_"}. Without
    `overwrite`, a document keeps its entities, and gains those that do not overlap them.
    """

    def __init__(
        self,
        model: Model | str | os.PathLike[str] | None,
        columns: dict[str, str] | None = None,
        overwrite: bool = True,
    ) -> None:
        # A file is read on first use, since a saved pipeline brings its own copy.
        self._source = model
        self.columns = {"word": "text", **(columns or {})}
        self.overwrite = overwrite

    @property
    def model(self) -> Model:
        if self._source is None:
            raise error("bad-model", 'the component has no model; give it config={"model": PATH}')
        if not isinstance(self._source, Model):
            self._source = load_model(self._source)
        return self._source

    @model.setter
    def model(self, model: Model) -> None:
        self._source = model

    def __call__(self, doc: Doc) -> Doc:
        return self._tag([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            yield from self._tag(batch)

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        return self.model.to_bytes()

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> "EntityTagger":
        self.model = Model.from_bytes(data)
        return self

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        self.model.save(Path(path) / "model")

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "EntityTagger":
        self.model = load_model(Path(path) / "model")
        return self

    def _tag(self, docs: list[Doc]) -> list[Doc]:
        self._check()
        sentences = [(d, tokens) for d, doc in enumerate(docs) for tokens in _sentences(doc)]
        table: dict[str, Any] = {DOCUMENT: [d for d, _ in sentences]}
        for name in self.model.inputs:
            table[name] = [[str(getattr(t, self.columns[name])) for t in s] for _, s in sentences]
        found: list[list[Span]] = [[] for _ in docs]
        for (d, tokens), labels in zip(sentences, self.model.tag(table)):
            for token, label in zip(tokens, labels):
                if label != "O":
                    start = token.i if label.startswith("B") else found[d].pop().start
                    found[d].append(Span(docs[d], start, token.i + 1, label[2:] or "SPAN"))
        for doc, spans in zip(docs, found):
            kept = () if self.overwrite else doc.ents
            taken = {token.i for span in kept for token in span}
            doc.set_ents([*kept, *(s for s in spans if taken.isdisjoint(range(s.start, s.end)))])
        return docs

    def _check(self) -> None:
        if next(reversed(self.model.labels), None) not in self.model.span_tasks:
            raise error("bad-model", "doc.ents needs a model whose main task is of spans")
        for name in self.model.inputs:
            if name not in self.columns:
                raise error(
                    "missing-column",
                    f'the model reads {name}; name its attribute, as in columns={{"{name}": "tag_"}}',
                )


def _sentences(doc: Doc) -> list[list[Token]]:
    """spaCy keeps runs of white space as tokens, which no model was trained on."""
    parts = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    return [[token for token in part if not token.is_space] for part in parts]
