"""Test data for `BiasVarianceCurve`."""

import numpy as np


def make_sine_data(n_rows=200, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 3, (n_rows, 1))
    return X, np.sin(2 * X[:, 0]) + rng.normal(0, 0.3, n_rows)
