"""The state of `BiasVarianceCurve`, and the error estimates by simulation and by resampling."""
