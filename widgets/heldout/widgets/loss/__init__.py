"""`LossExplorer`: loss functions and the predictions that minimize them."""

lazy from .widget import LossExplorer

__all__ = ["LossExplorer"]
