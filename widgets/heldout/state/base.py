"""The API for widget subclasses: traits, ``settle``, ``compute`` and ``draw``."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar, Self, cast

from ..scene import Button, Scene
from .codegen import ConstructorCall, find_constructor_keywords
from .results import make_read_only
from .snapshot import Definition, Snapshot, State, StateView, as_view, record_reads, suggest_name
from .traits import Seed, StateError


class ExplorerState[Result]:
    """The part of a widget that needs no kernel and no browser.

    `Explorer` inherits from it. Subclass it directly to keep a widget's traits and computations
    in a module that does not import ipywidgets. `settle`, `compute` and `draw` run on snapshots,
    so they may depend only on the traits and the data.

    Examples
    --------
    >>> from heldout.explorer import Whole
    >>> class Square(ExplorerState[int]):
    ...     side = Whole(2, 1, 9)
    ...     def compute(self):
    ...         return self.side**2
    >>> Square.create_snapshot(side=3).result
    9
    """

    #: The trait whose frames are prefetched right after the first one.
    lead: ClassVar[str] = ""
    #: The names of the blocks that `draw` can return, which ``panels=`` accepts.
    blocks: ClassVar[tuple[str, ...]] = ()
    #: The names besides traits that ``controls=`` accepts: buttons, grips and clickable panels.
    actions: ClassVar[tuple[str, ...]] = ()

    #: The values of ``controls=`` and ``panels=``; None selects all.
    selected_controls: list[str] | None = None
    selected_panels: list[str] | None = None
    #: In `settle`: whether the changes are the constructor's keywords.
    is_initializing = False
    #: In `settle`: the traits that the caller set, including those set to their current value.
    given_traits: Collection[str] = ()
    #: In `settle`: the state before the change.
    previous_state: State = frozendict()

    #: The user's data, as passed to ``with_data``; None for a built-in scenario.
    _data: Any = None
    _constructor_call = ConstructorCall("")

    @classmethod
    def create_snapshot(cls, data: Any = None, /, **traits: Any) -> Self:
        """Return an immutable instance with the given ``data`` and ``traits``, and no widget."""
        snapshot = create_default_snapshot(Definition.from_class(cls), {"_data": data})
        return cast(Self, StateView(snapshot.replace(traits, is_initializing=True)))

    def settle(self, changed: Collection[str]) -> None:
        """Adjust dependent traits by assigning to them, or raise ValueError to reject the change.

        It must leave a consistent state unchanged.

        Parameters
        ----------
        changed : collection of str
            The traits whose values changed, which may be none. In the constructor these are the
            given keywords, and on a reset all traits.
        """

    def compute(self) -> Result:
        """Return the result for the current state, as a frozen dataclass."""
        raise NotImplementedError

    def draw(self) -> Scene:
        """Return the scene for the current state."""
        raise NotImplementedError

    @property
    def state(self) -> dict[str, Any]:
        """The value of every trait that the scene depends on."""
        return {name: getattr(self, name) for name in as_view(self)._snapshot.state}

    @property
    def result(self) -> Result:
        """The read-only result of `compute`."""
        return make_read_only(as_view(self).compute())

    def to_python(self) -> str:
        """Return Python code that creates this widget in its current state.

        Examples
        --------
        >>> import heldout as ho
        >>> ho.ThresholdExplorer(threshold=0.3).to_python()
        'ho.ThresholdExplorer(threshold=0.3)'
        """
        view = as_view(self)
        cls = view._snapshot.definition.cls
        class_name = f"ho.{cls.__name__}" if cls.__module__.startswith("heldout.") else cls.__name__
        return self._constructor_call.to_source(class_name, view.get_constructor_keywords())

    def get_constructor_keywords(self) -> dict[str, Any]:
        """Return the keywords that `to_python` writes. An override may substitute a `Variable`."""
        keywords = find_constructor_keywords(as_view(self)._snapshot)
        return {**keywords, "controls": self.selected_controls, "panels": self.selected_panels}

    def set_defaults(self, **values: Any) -> None:
        """In `settle`: assign each of ``values`` unless the caller has just set that trait."""
        for name, value in values.items():
            if name not in self.given_traits:
                setattr(self, name, value)

    def require_defaults(self, names: Iterable[str], reason: str) -> None:
        """In `settle`: raise "<name> <reason>." if a trait in ``names`` is not at its default."""
        defaults = as_view(self)._snapshot.definition.defaults
        for name in names:
            if getattr(self, name) != defaults[name]:
                raise StateError(f"{name} {reason}.")

    def shows(self, *blocks: str) -> bool:
        """Return whether ``panels=`` selects any of ``blocks``."""
        return self.selected_panels is None or any(name in self.selected_panels for name in blocks)

    def offers(self, name: str) -> bool:
        """Return whether ``controls=`` selects the control ``name``."""
        return self.selected_controls is None or name in self.selected_controls

    def offers_only(self, name: str, without: str) -> bool:
        """Return whether ``controls=`` selects ``name`` but not ``without``."""
        return self.offers(name) and not self.offers(without)

    def reseed(self, label: str = "New sample") -> Button:
        """Return a button with the text ``label`` that increments the trait ``random_state``."""
        seed = Seed.increment(as_view(self).random_state)
        return Button("random_state", label, {"random_state": seed})


def replace_traits[S: ExplorerState[Any]](state: S, /, **changes: Any) -> S:
    """Return an immutable snapshot of a widget with some traits changed. The widget is unchanged.

    Parameters
    ----------
    state : Explorer or snapshot
        The state to start from. A cached function that calls this depends on every trait.
    **changes
        The new trait values. They are validated, and ``settle`` runs.

    Examples
    --------
    >>> import heldout as ho
    >>> widget = ho.ThresholdExplorer()
    >>> replace_traits(widget, threshold=0).result.recall, widget.threshold
    (1.0, 0.5)
    """
    view = as_view(state)
    record_reads(view, view._snapshot.state)
    return cast(S, StateView(view._snapshot.replace(changes), view._deadline))


def create_default_snapshot(definition: Definition, attributes: Mapping[str, Any]) -> Snapshot:
    """Return a snapshot with every trait at its default, before ``settle`` has run."""
    return Snapshot(definition, frozendict(definition.defaults), attributes)


def validate_selection(
    selection: Iterable[str] | None, known_names: Collection[str], parameter: str
) -> list[str] | None:
    """Check the value of ``controls=`` or ``panels=``, and return it as a list."""
    if selection is None:
        return None
    names = [selection] if isinstance(selection, str) else list(selection)
    for name in names:
        if name not in known_names:
            suggestion = suggest_name(name, known_names)
            raise ValueError(f"This widget's {parameter} do not include {name!r}. {suggestion}")
    return names
