"""Detect the front end that this kernel serves."""

import os


def is_presenting() -> bool:
    """Return whether Voilà started this kernel, to serve a page that is not editable."""
    return "VOILA_REQUEST_URL" in os.environ


def is_in_jupyter() -> bool:
    """Return whether JupyterLab or Jupyter Notebook started this kernel."""
    return "JPY_SESSION_NAME" in os.environ
