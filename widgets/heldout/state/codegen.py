"""Generate the source for "Copy as Python" from a snapshot and a constructor call."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .snapshot import Snapshot, State


@dataclass(frozen=True)
class Variable:
    """A name that generated code refers to, in place of a value that has no literal.

    Parameters
    ----------
    name : str
        The variable's name in the user's notebook.

    Examples
    --------
    >>> {"strategy": Variable("splitter")}
    {'strategy': splitter}
    """

    name: str

    def __repr__(self) -> str:
        return self.name


class ConstructorCall:
    """The call of a named constructor, without the traits. It keeps no reference to the data.

    Parameters
    ----------
    name : str
        The name of the class method.
    positional : iterable of str
        The variable names of the positional arguments.
    variables : mapping, optional
        Keyword arguments that are written as ``name=name``. Those that are None are omitted.
    literals : mapping, optional
        Keyword arguments that are written as their ``repr``. Those that are None are omitted.

    Examples
    --------
    >>> call = ConstructorCall(
    ...     "from_data",
    ...     ["X", "y"],
    ...     variables={"groups": [1, 2], "times": None},
    ...     literals={"pos_label": "yes"},
    ... )
    >>> call.to_source("Widget", {"fold": 2})
    "Widget.from_data(X, y, groups=groups, pos_label='yes', fold=2)"
    """

    def __init__(
        self,
        name: str,
        positional: Iterable[str] = (),
        *,
        variables: Mapping[str, Any] = frozendict(),
        literals: Mapping[str, Any] = frozendict(),
    ) -> None:
        self.name, self.positional = name, tuple(positional)
        self.keywords = {
            key: Variable(key) for key, value in variables.items() if value is not None
        } | dict(literals)

    @classmethod
    def from_prefix(cls, prefix: str) -> Self:
        """Take the source text of a call up to its traits, such as ``"from_data(X, y"``."""
        name, _, arguments = prefix.partition("(")
        return cls(name, [arguments] if arguments else [])

    def to_source(self, class_name: str, keywords: Mapping[str, Any]) -> str:
        """Return the call on ``class_name`` as Python source, with further ``keywords``."""
        arguments = [
            f"{key}={(value.item() if isinstance(value, np.generic) else value)!r}"
            for key, value in {**self.keywords, **keywords}.items()
            if value is not None
        ]
        function = f"{class_name}.{self.name}" if self.name else class_name
        return f"{function}({', '.join([*self.positional, *arguments])})"


def find_constructor_keywords(snapshot: Snapshot) -> State:
    """Return the keywords that initialize a widget in the snapshot's state.

    These are the traits that differ from their defaults, and any default that ``settle`` would
    otherwise replace.
    """
    state, default_snapshot = snapshot.state, snapshot.with_values(snapshot.definition.defaults)
    names = {name for name, value in state.items() if value != default_snapshot.state[name]}
    while True:
        keywords = {name: value for name, value in state.items() if name in names}
        try:
            actual = default_snapshot.replace(keywords, is_initializing=True).state
        except ValueError:
            return state
        replaced = {name for name, value in actual.items() if value != state[name]} - names
        if not replaced:
            return keywords
        names |= replaced
