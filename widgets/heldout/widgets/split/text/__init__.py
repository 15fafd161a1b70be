"""The sentences and display labels of `SplitVisualiser`."""
