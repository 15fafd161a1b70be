"""`SplitVisualiser`: data splitting strategies, with a leakage audit."""

lazy from .widget import SplitVisualiser

__all__ = ["SplitVisualiser"]
