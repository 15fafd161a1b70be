"""The whole workflow on the user's own table, without code."""

from .widget import Workbench

__all__ = ["Workbench"]
