"""hint's diagnostics, as exceptions and warnings."""

import inspect
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """A problem and its place. Lines and columns count from 1, and 0 is "not known".

    For sentences in memory, the line is the sentence and the column the token.
    """

    severity: str
    code: str
    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        place = [str(part) for part in (self.file, self.line, self.column) if part]
        return f"{':'.join(place)}: {self.message}" if place else self.message


class Error(Exception):
    """A faulty spec, file, model or input. A spec may have several `diagnostics`."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics
        self.diagnostic = next(d for d in diagnostics if d.severity == "error")

    def __str__(self) -> str:
        return "\n".join(str(d) for d in self.diagnostics if d.severity == "error")


class HintWarning(UserWarning):
    """Something that the command line would print as a warning."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


def error(code: str, message: str) -> Error:
    return Error(Diagnostic("error", code, "", 0, 0, message))


_held: ContextVar[list[Diagnostic] | None] = ContextVar("held", default=None)


@contextmanager
def holding_warnings() -> Iterator[list[Diagnostic]]:
    """Collects this thread's warnings, for a worker to send home."""
    held: list[Diagnostic] = []
    token = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(token)


def warn(diagnostic: Diagnostic) -> None:
    """Blames the first caller outside this package."""
    if (held := _held.get()) is not None:
        held.append(diagnostic)
        return
    package = os.path.dirname(__file__) + os.sep
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(HintWarning(diagnostic), stacklevel=level)
