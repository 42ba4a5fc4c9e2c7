import pickle
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

import hint
import hint.spacy

TEXT = "The ferry from Port  \n Corwick arrived late. Bruno Soler sailed to Brinhaven."
FOUND = [("Port  \n Corwick", "LOC"), ("Bruno Soler", "PER"), ("Brinhaven", "LOC")]


def entities(doc):
    return [(span.text, span.label_) for span in doc.ents]


def pipeline(model, **config):
    model.save("a.model")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("hint", config={"model": "a.model", **config})
    return nlp


def test_it_sets_entities_one_document_at_a_time_or_many(model):
    nlp = pipeline(model)
    assert entities(nlp(TEXT)) == FOUND
    assert [entities(doc) for doc in nlp.pipe(["", TEXT, " ", TEXT], batch_size=3)] == [
        [],
        FOUND,
    ] * 2


def test_a_saved_pipeline_carries_its_model(model):
    nlp = pipeline(model)
    nlp.to_disk("saved")
    pickled = pickle.dumps(nlp)
    Path("a.model").unlink()
    assert entities(spacy.load("saved")(TEXT)) == entities(pickle.loads(pickled)(TEXT)) == FOUND


def test_it_can_keep_earlier_entities(model):
    nlp = pipeline(model, overwrite=False)
    nlp.add_pipe("entity_ruler", before="hint").add_patterns([{"label": "X", "pattern": "Soler"}])
    assert entities(nlp(TEXT)) == [FOUND[0], ("Soler", "X"), FOUND[2]]


def test_other_columns_come_from_token_attributes(gold):
    model = hint.train({"word": gold["word"], "pos": gold["pos"]}, gold["entity"], features="pos")
    nlp = pipeline(model, columns={"pos": "tag_"})
    doc = nlp(Doc(nlp.vocab, words=gold["word"][0], tags=gold["pos"][0]))
    [labels] = model.tag({"pos": gold["pos"][:1]})
    assert doc.ents and [f"{t.ent_iob_}-{t.ent_type_}".rstrip("-") for t in doc] == labels
    with pytest.raises(hint.Error, match="name its attribute"):
        pipeline(model)(TEXT)
