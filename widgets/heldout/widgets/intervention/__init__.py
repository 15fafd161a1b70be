"""`InterventionExplorer`: association, confounding and causal effects."""

lazy from .widget import InterventionExplorer

__all__ = ["InterventionExplorer"]
