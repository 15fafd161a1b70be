"""`ModelComparison`: paired comparisons of model scores, with confidence intervals."""

lazy from .widget import ModelComparison

__all__ = ["ModelComparison"]
