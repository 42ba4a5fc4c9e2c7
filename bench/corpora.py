"""The benchmark's inputs. A sentence is a list of rows, and the last cell of a row is its label."""

import gzip
from collections import Counter
from pathlib import Path

Sentence = list[list[str]]


def text_of(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def read(path: Path, separator: str | None = None) -> list[Sentence]:
    blocks = [
        [line.split(separator) for line in block.split("\n") if line]
        for block in text_of(path).split("\n\n")
    ]
    return [block for block in blocks if block and block[0][0] != "-DOCSTART-"]


def write(path: Path, sentences: list[Sentence]) -> Path:
    path.write_text("".join("".join(" ".join(row) + "\n" for row in s) + "\n" for s in sentences))
    return path


def column(sentences: list[Sentence], index: int) -> list[list[str]]:
    return [[row[index] for row in sentence] for sentence in sentences]


def tokens(sentences: list[Sentence]) -> int:
    return sum(map(len, sentences))


def accuracy(sentences: list[Sentence], labels: list[list[str]]) -> str:
    right = sum(
        row[-1] == y for s, ys in zip(sentences, labels, strict=True) for row, y in zip(s, ys)
    )
    return f"{100 * right / tokens(sentences):.2f}% right"


def conll_text(data: Path) -> list[Sentence]:
    """The word, tag and chunk of all five CoNLL files."""
    files = sorted([*data.glob("conll2000/*.gz"), *data.glob("conll2003/*.gz")])
    return [[row[:3] for row in sentence] for file in files for sentence in read(file)]


def treebank(data: Path, part: str) -> list[Sentence]:
    """All ten cells of each word."""
    sentences = read(data / f"ud-ewt/en_ewt-ud-{part}.conllu.gz", "\t")
    return [[row for row in sentence if row[0].isdigit()] for sentence in sentences]


def news(data: Path, files: int) -> list[Sentence]:
    """Each file has about 155,000 tokens."""
    paths = sorted(data.glob("news/heldout-*.gz"))[:files]
    lines = [line.split() for path in paths for line in text_of(path).split("\n")]
    return [[[word] for word in line] for line in lines if line]


def tagged(data: Path, labels: int) -> tuple[list[Sentence], list[Sentence]]:
    """Training and test sentences with 3, 45 or 300 labels."""
    parts: list[list[Sentence]]
    if labels == 3:
        files = [sorted(data.glob(f"btc/{pattern}.conll.gz")) for pattern in ("[a-eg-h]", "f")]
        raw = [[s for path in paths for s in read(path, "\t")] for paths in files]
        parts = [[[[r[0], r[-1][0]] for r in s] for s in part] for part in raw]
    else:
        raw = [treebank(data, "train")[: None if labels == 45 else 1500], treebank(data, "test")]
        cells = (4,) if labels == 45 else (4, 7)
        parts = [[[[r[1], "/".join(r[c] for c in cells)] for r in s] for s in part] for part in raw]
    counts = Counter(row[1] for sentence in parts[0] for row in sentence)
    common = {label for label, _ in counts.most_common(labels - 1)}
    train, test = (
        [[["_".join(w.split()) or "_", y if y in common else "rare"] for w, y in s] for s in part]
        for part in parts
    )
    return train, test
