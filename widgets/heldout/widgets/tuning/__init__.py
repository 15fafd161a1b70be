"""`TuningExplorer`: hyperparameter selection by cross-validation, with a held-out test set."""

lazy from .widget import TuningExplorer

__all__ = ["TuningExplorer"]
