"""`CalibrationExplorer`: reliability diagrams and recalibration."""

lazy from .widget import CalibrationExplorer

__all__ = ["CalibrationExplorer"]
