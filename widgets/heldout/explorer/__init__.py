"""The API for building widgets: the base classes, the traits and the caching decorators."""

from ..state.base import ExplorerState, replace_traits
from ..state.codegen import ConstructorCall, Variable
from ..state.memoize import Steps, cached, slow
from ..state.traits import Choice, Flag, Number, Numbers, Seed, StateTrait, Text, Whole

# Lazy, because it is the only name that needs ipywidgets and IPython.
lazy from ._widget import Explorer

__all__ = [
    "Choice",
    "ConstructorCall",
    "Explorer",
    "ExplorerState",
    "Flag",
    "Number",
    "Numbers",
    "Seed",
    "StateTrait",
    "Steps",
    "Text",
    "Variable",
    "Whole",
    "cached",
    "replace_traits",
    "slow",
]
