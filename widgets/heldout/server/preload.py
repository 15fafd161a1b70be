"""Import third-party libraries in the forkserver. Heldout itself imports quickly without it."""

import gc
import importlib
import os

LIBRARIES = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "anywidget",
    "matplotlib.figure",
    "pandas",
    "sklearn.datasets",
    "sklearn.ensemble",
    "sklearn.impute",
    "sklearn.model_selection",
    "sklearn.pipeline",
]

# ipykernel sets MPLBACKEND at start-up, but matplotlib reads it on import.
os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
for name in LIBRARIES:
    importlib.import_module(name)
gc.freeze()  # garbage collection would write to the shared pages and trigger copy-on-write
