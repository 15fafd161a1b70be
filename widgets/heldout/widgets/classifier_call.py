"""The constructor call that "Copy as Python" writes for a widget on a classifier's scores."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..explorer import ConstructorCall, Variable


def build_classifier_call(
    name: str, positional: Iterable[str], pos_label: Any, columns: Mapping[str, Any], **options: Any
) -> ConstructorCall:
    """Return a call with ``pos_label``, then ``columns`` as variables, then literal ``options``.

    >>> columns = {"sample_weight": None, "groups": [1, 2]}
    >>> build_classifier_call("from_predictions", ["y", "p"], "yes", columns).to_source("W", {})
    "W.from_predictions(y, p, pos_label='yes', groups=groups)"
    """
    variables = {key: Variable(key) for key, column in columns.items() if column is not None}
    keywords = {"pos_label": pos_label, **variables, **options}
    return ConstructorCall(name, positional, literals=keywords)
