"""The state of `SplitVisualiser`, its leakage audit and its comparison of strategies."""
