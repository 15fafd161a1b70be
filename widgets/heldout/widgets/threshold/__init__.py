"""`ThresholdExplorer`: the decision threshold of a binary classifier."""

lazy from .widget import ThresholdExplorer

__all__ = ["ThresholdExplorer"]
