"""Numerical functions that return frozen results and do not depend on scenes or renderers."""
