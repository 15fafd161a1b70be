"""`NextWordExplorer`: self-supervised learning with an n-gram language model."""

lazy from .widget import NextWordExplorer

__all__ = ["NextWordExplorer"]
