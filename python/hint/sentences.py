"""The forms in which the package takes sentences, names and paths."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hint.errors import error

#: A list of tokens for each sentence; or such a list for each column, as a dict or a DataFrame has
#: them. The key "(document)" may give each sentence a value that its neighbours in a document share.
Sentences = Iterable[Sequence[str]] | Mapping[str, Iterable[Any]]
Path = str | os.PathLike[str]
Names = str | Iterable[str]

DOCUMENT = "(document)"


def split_columns(
    sentences: Sentences, wanted: Iterable[str] | None = None
) -> tuple[dict[str, Any], Iterable[object] | None]:
    """The columns, or just those `wanted`, and the documents."""
    table: Any = sentences
    # A pandas Series has keys too, but they number its sentences.
    if not isinstance(table, Mapping) and not hasattr(table, "columns"):
        table = {"word": sentences}
    given = [name for name in table if name != DOCUMENT]
    names = given if wanted is None else list(wanted)
    for name in names:
        if name not in given:
            raise error(
                "missing-column",
                f"the column {name} is needed; give a dict with the sentences of {', '.join(names)}",
            )
    return {name: table[name] for name in names}, table.get(DOCUMENT)


def as_names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def json_lines(text: str) -> list[dict[str, Any]]:
    # Only a line feed ends a record: `splitlines` would also cut at separators inside strings.
    records: list[dict[str, Any]] = json.loads("[" + text.rstrip("\n").replace("\n", ",") + "]")
    return records
