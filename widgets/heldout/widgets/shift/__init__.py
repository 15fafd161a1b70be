"""`ShiftExplorer`: distribution shift after deployment."""

lazy from .widget import ShiftExplorer

__all__ = ["ShiftExplorer"]
