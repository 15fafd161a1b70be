"""`ClusterExplorer`: k-means clustering, one step at a time."""

lazy from .widget import ClusterExplorer

__all__ = ["ClusterExplorer"]
