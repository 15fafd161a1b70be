"""`ConfusionMatrixExplorer`: the errors of a multiclass classifier."""

lazy from .widget import ConfusionMatrixExplorer

__all__ = ["ConfusionMatrixExplorer"]
