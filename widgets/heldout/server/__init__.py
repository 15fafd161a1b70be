"""Serve a course with live kernels: ``heldout serve``, ``heldout lab`` and ``heldout check``."""
