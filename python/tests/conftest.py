import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import hint

SOURCE = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def harbour(tmp_path, monkeypatch):
    """Each test runs in a copy of the harbour example."""
    shutil.copytree(SOURCE / "examples/harbour", tmp_path, dirs_exist_ok=True)
    (tmp_path / "examples").symlink_to(SOURCE / "examples")
    monkeypatch.chdir(tmp_path)


def read(name, *columns):
    blocks = (SOURCE / "examples/harbour" / name).read_text().strip().split("\n\n")
    rows = [[line.split() for line in block.split("\n")] for block in blocks]
    return {column: [[row[c] for row in s] for s in rows] for c, column in enumerate(columns)}


@pytest.fixture
def labelled():
    return read("labelled.txt", "word", "entity")


@pytest.fixture
def gold():
    return read("test.txt", "word", "pos", "chunk", "entity")


@pytest.fixture
def spec():
    return hint.load("harbour.hint", set={"n": 20})


@pytest.fixture
def model(spec):
    return spec.train("base")


@pytest.fixture
def command():
    """Runs the command line, the oracle for most of the package."""

    def run(*arguments, lines=False, stdin=None):
        binary = os.environ.get("HINT_BINARY", SOURCE / "build/hint")
        done = subprocess.run([binary, *arguments], capture_output=True, input=stdin, check=False)
        assert done.returncode < 2, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()] if lines else done.stdout

    return run
