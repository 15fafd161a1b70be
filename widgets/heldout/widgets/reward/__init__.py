"""`RewardExplorer`: exploration and exploitation in reinforcement learning."""

lazy from .widget import RewardExplorer

__all__ = ["RewardExplorer"]
