"""The recognised solvers against CBC under trained scores, and the learners that call them."""

import json
from pathlib import Path

import corpora
from measure import HINT, ROOT, output_of, row, seconds, train

EXAMPLES = 300


def table(path: Path, columns: list[int]) -> list[list[str]]:
    return [[line.split("\t")[c] for c in columns] for line in corpora.text_of(path).splitlines()]


def solve(job: str, model: Path, examples: list[list[str]]) -> float:
    """Returns CBC's seconds for one example."""
    path = model.with_suffix(".tsv")
    path.write_text("".join("\t".join(fields) + "\n" for fields in examples[:EXAMPLES]))
    result = json.loads(output_of([ROOT / "build/bench/hint_bench_solvers", model, path]))
    note = f"{result['differing']} optima differ"
    row(f"Solve {EXAMPLES} {job}", result["hint"], "CBC", result["cbc"], note)
    return float(result["cbc"]) / EXAMPLES


def learn(job: str, spec: str, flags: list[str], data: Path, work: Path, one_pass: float) -> None:
    """The published systems solve an integer program for each example in each of many passes."""
    command = [HINT, "train", ROOT / spec, "--data", data, "-o", work / "timed.model", "-j1"]
    [time] = seconds([*map(str, command), *flags], repeats=3)
    row(job, time, "one pass of CBC over as many examples", one_pass)


def compare(data: Path, work: Path) -> None:
    few = ["--set", "draw=1", "--set", "n=20"]
    spec = "specs/transliteration.hint"
    names = table(data / "translit/wd_hebrew_20.gz", [0, 1])
    each = solve("monotone alignments", train(spec, "lclr", data, work), names)
    learn(
        "LCLR on 250 pairs and 6,225 mismatches",
        spec,
        ["--system", "lclr"],
        data,
        work,
        6475 * each,
    )

    spec, flags = "specs/jlis_alignment.hint", ["--only", "alignment", *few]
    blocks = corpora.read(data / "phonetic-align/global.psa.gz", "\t")
    pairs = [
        [" ".join(s for s in cells[1:] if s != "-") for cells in b[1:3]] for b in blocks[1::20]
    ]
    each = solve("alignments of sounds", train(spec, "jlis", data, work, *flags), pairs)
    learn("J-LIS on 2,020 pairs", spec, ["--system", "jlis", *flags], data, work, 2020 * each)

    model = train("specs/word_alignment.hint", "supervised", data, work, *few)
    solve("assignments", model, table(data / "word-align/mtref-test.tsv.gz", [1, 3]))
    model = train("specs/dependencies.hint", "supervised", data, work, *few)
    short = [s for s in corpora.treebank(data, "test") if 0 < len(s) <= 20]
    solve(
        "spanning trees", model, [[" ".join(word[c] for word in s) for c in (1, 3)] for s in short]
    )
