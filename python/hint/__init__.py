"""Sequence taggers that learn from few labels and stated knowledge.

`hint.sklearn`, `hint.spacy` and `hint.dask` fit hint to those packages, and need them.
"""

from hint._core import version as __version__
from hint.decoding import Decoded, Decoder
from hint.errors import Diagnostic, Error, HintWarning
from hint.model import Model, load_model
from hint.results import Results
from hint.sentences import Sentences
from hint.spec import Audit, Executor, Spec, compile, load
from hint.training import train

__all__ = [
    "Audit",
    "Decoded",
    "Decoder",
    "Diagnostic",
    "Error",
    "Executor",
    "HintWarning",
    "Model",
    "Results",
    "Sentences",
    "Spec",
    "__version__",
    "compile",
    "load",
    "load_model",
    "train",
]
