"""Heldout: widgets that teach what machine learning is and how to test a model honestly.

>>> import heldout as ho
>>> ho.ThresholdExplorer(threshold=0.3).result.threshold
0.3
"""

# Lazily, so that a page loads only what it shows.
lazy from . import datasets, exercises, explorer, scene
lazy from .explorer import Explorer
lazy from .io import read_table
lazy from .widgets.bias_variance import BiasVarianceCurve
lazy from .widgets.calibration import CalibrationExplorer
lazy from .widgets.cluster import ClusterExplorer
lazy from .widgets.confusion_matrix import ConfusionMatrixExplorer
lazy from .widgets.intervention import InterventionExplorer
lazy from .widgets.leakage import LeakageLab
lazy from .widgets.line_fitter import LineFitter
lazy from .widgets.loss import LossExplorer
lazy from .widgets.model_comparison import ModelComparison
lazy from .widgets.next_word import NextWordExplorer
lazy from .widgets.no_free_lunch import NoFreeLunch
lazy from .widgets.reward import RewardExplorer
lazy from .widgets.rule_vs_model import RuleVsModel
lazy from .widgets.selection_bias import SelectionBias
lazy from .widgets.shift import ShiftExplorer
lazy from .widgets.split import SplitVisualiser
lazy from .widgets.subgroup import SubgroupAudit
lazy from .widgets.threshold import ThresholdExplorer
lazy from .widgets.tuning import TuningExplorer
lazy from .workbench import Workbench

__version__ = "0.1.0"
__all__ = [
    "BiasVarianceCurve",
    "CalibrationExplorer",
    "ClusterExplorer",
    "ConfusionMatrixExplorer",
    "Explorer",
    "InterventionExplorer",
    "LeakageLab",
    "LineFitter",
    "LossExplorer",
    "ModelComparison",
    "NextWordExplorer",
    "NoFreeLunch",
    "RewardExplorer",
    "RuleVsModel",
    "SelectionBias",
    "ShiftExplorer",
    "SplitVisualiser",
    "SubgroupAudit",
    "ThresholdExplorer",
    "TuningExplorer",
    "Workbench",
    "datasets",
    "exercises",
    "explorer",
    "read_table",
    "scene",
]
