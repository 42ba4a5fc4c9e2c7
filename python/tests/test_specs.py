import pickle
import signal
from pathlib import Path

import pandas
import pytest

import hint


def test_a_run_gives_the_command_lines_models_and_records_for_pandas(command):
    results = hint.load("harbour.hint").run("ours")
    command("run", "harbour.hint", "--out", "theirs")
    frame = pandas.DataFrame(results)
    assert frame.pivot(index="n", columns="system", values="f1").shape == (3, 3)
    for path in frame["model"]:
        assert Path(path).read_bytes() == Path(path.replace("ours", "theirs")).read_bytes()
    assert list(pandas.DataFrame(results.comparisons)["against"]) == ["base"] * 3
    assert results.model("hints", n=20).inputs == ("word",)
    with pytest.raises(hint.Error, match="3 scored models"):
        results.model("hints")


def test_a_vary_keeps_its_column_beside_a_figure_of_its_name():
    text = Path("harbour.hint").read_text().replace("vary n", "vary f1").replace(", n)", ", f1)")
    [record] = hint.compile(text, set={"f1": 5}).run(only="few_labels.base")
    assert record["param_f1"] == 5 and record["f1"] != 5


def test_an_error_carries_every_diagnostic_and_pickles():
    with pytest.raises(hint.Error, match="a.hint:2:15: .*did you mean A") as caught:
        hint.compile(
            "task t: tags Ab\nconstraint c: AB\nconstraint d: z\nalphabet Ab { ABC }", path="a.hint"
        )
    problem = pickle.loads(pickle.dumps(caught.value))
    assert [d.line for d in problem.diagnostics] == [2, 3]
    assert problem.diagnostic.severity == "error" and problem.diagnostic.code


def test_a_warning_points_at_the_caller():
    with pytest.warns(hint.HintWarning) as caught:
        hint.compile("task t: tags T\nalphabet T { A, B }\nconstraint c: A or not A")
    assert caught[0].filename == __file__ and caught[0].message.diagnostic.line == 3


def test_lists_stand_in_for_a_file(spec, labelled, model):
    Path("labelled.txt").unlink()
    files = {"labelled.txt": labelled}
    assert spec.train("base", files=files, cache="cache").to_bytes() == model.to_bytes()
    labelled["word"][0][0] = "Other"
    assert spec.train("base", files=files, cache="cache").to_bytes() != model.to_bytes()


def test_bad_lists_are_refused_with_their_place(spec, labelled):
    with pytest.raises(hint.Error, match='did you mean "?labelled.txt'):
        spec.train("base", files={"labeled.txt": labelled})
    with pytest.raises(hint.Error, match="the column entity is needed"):
        spec.train("base", files={"labelled.txt": labelled["word"]})
    labelled["entity"][2][1] = "B-PRE"
    with pytest.raises(hint.Error, match="labelled.txt:3:2: the label"):
        spec.train("base", files={"labelled.txt": labelled})
    labelled["entity"][1].pop()
    with pytest.raises(hint.Error, match=r"<sentences>:2: word has \d+ tokens"):
        spec.train("base", files={"labelled.txt": labelled})


def test_training_without_a_spec_finds_spans_and_uses_every_column(gold):
    words, names = gold["word"], gold["entity"]
    plain = hint.train(words[:20], names[:20])
    assert plain.span_tasks == ("label",) and plain.tag(words[:20]) == names[:20]
    assert hint.train(words, gold["pos"], learner="perceptron()").span_tasks == ()
    assert hint.train({"word": words, "pos": gold["pos"]}, iter(names)).inputs == ("word", "pos")


def test_an_audit_agrees_with_the_command_line(spec, gold, command):
    Path("bad.txt").write_text(Path("test.txt").read_text().replace("B-LOC", "O"))
    [theirs] = command(
        "audit", "harbour.hint", "bad.txt", "--columns", ",".join(gold), "--json", lines=True
    )
    gold["entity"] = [["O" if y == "B-LOC" else y for y in s] for s in gold["entity"]]
    ours = spec.audit({name: [[], *column] for name, column in gold.items()})
    assert ours.compatible == theirs["compatible"] < ours.sequences
    assert ours.constraints == theirs["constraints"]
    lines = Path("bad.txt").read_text().split("\n")
    for mine, other in zip(ours.violations, theirs["violations"], strict=True):
        assert mine["sequence"] - 1 == other["sequence"]
        word = gold["word"][other["sequence"]][mine["tokens"][0]]
        assert lines[other["line"] - 1].split()[0] == word


def is_right(example, output):
    *steps, number = output.rstrip(")").split("(")
    value = int(number)
    for step in reversed(steps):
        value = {"times2": value * 2, "times3": value * 3, "plus1": value + 1}.get(step, value - 1)
    return str(value) == example["result"]


def test_a_function_teaches_as_the_program_does():
    sums = hint.load("examples/sums/sums.hint")
    model = sums.train("direct", executor=is_right)
    program = sums.train("direct", executor="python3 examples/sums/executor.py")
    assert model.to_bytes() == program.to_bytes()
    question, result = Path("examples/sums/test.tsv").read_text().splitlines()[0].split("\t")
    [answer] = pickle.loads(pickle.dumps(model)).answer([{"question": question}])
    assert is_right({"result": result}, answer["structure"])


def test_an_executors_failure_reaches_the_caller():
    sums = hint.load("examples/sums/sums.hint")
    with pytest.raises(ZeroDivisionError):
        sums.run(executor=lambda example, output: 1 / 0)
    with pytest.raises(TypeError, match="True or False"):
        sums.run(executor=lambda example, output: None)


def test_a_signal_ends_training(gold):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    try:
        with pytest.raises(KeyboardInterrupt):
            hint.train(gold["word"], gold["entity"], learner="crf(epochs: 1000000000)")
    finally:
        signal.signal(signal.SIGALRM, previous)
