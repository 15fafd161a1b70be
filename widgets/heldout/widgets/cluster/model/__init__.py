"""The state of `ClusterExplorer`, k-means, and the scaling and projection of the features."""
