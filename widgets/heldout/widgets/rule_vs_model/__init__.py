"""`RuleVsModel`: a hand-written rule compared with fitted classifiers."""

lazy from .widget import RuleVsModel

__all__ = ["RuleVsModel"]
