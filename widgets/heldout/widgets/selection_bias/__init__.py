"""`SelectionBias`: the optimism of the best of many validation scores."""

lazy from .widget import SelectionBias

__all__ = ["SelectionBias"]
