"""`LineFitter`: simple linear regression and gradient descent."""

lazy from .widget import LineFitter

__all__ = ["LineFitter"]
