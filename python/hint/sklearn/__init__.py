"""An estimator in place of sklearn-crfsuite's: `import hint.sklearn as sklearn_crfsuite`."""

from hint.sklearn import metrics
from hint.sklearn.estimator import CRF

__all__ = ["CRF", "metrics"]
