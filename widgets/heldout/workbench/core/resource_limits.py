"""Memory and time limits for one session. ``heldout serve`` can lower them."""

import math
import os

from ...io import MAX_MEGABYTES, Limits

_HINT = " Whoever runs this server can raise the limit with --max-upload-mb."
#: For each slow model, its row limit and the rows allowed per megabyte of the upload limit.
_ROW_LIMITS = {"neighbours": (60_000, 3_000), "forest": (100_000, 1_000)}


def get_upload_limits() -> Limits:
    """Return the limits on an uploaded file."""
    megabytes = int(os.environ.get("HELDOUT_MAX_UPLOAD_MB", MAX_MEGABYTES))
    return Limits(megabytes, _HINT if megabytes < MAX_MEGABYTES else "")


def get_max_rows(model_name: str) -> float:
    """Return the number of development rows above which a model is skipped."""
    if model_name not in _ROW_LIMITS:
        return math.inf
    max_rows, rows_per_megabyte = _ROW_LIMITS[model_name]
    return min(max_rows, rows_per_megabyte * get_upload_limits().megabytes)


def get_max_cells() -> int:
    """Return the limit on rows times preprocessed columns. Each cell takes eight bytes."""
    return min(60_000_000, 600_000 * get_upload_limits().megabytes)
