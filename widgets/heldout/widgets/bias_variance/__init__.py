"""`BiasVarianceCurve`: bias, variance and noise against model flexibility."""

lazy from .widget import BiasVarianceCurve

__all__ = ["BiasVarianceCurve"]
