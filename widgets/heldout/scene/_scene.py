"""The root of a scene, with its traversal and filtering."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ._controls import Control, Handle, InteractiveMark, Options, Slider, Stops
from ._layout import Block, Panel, RichText, Stack
from ._marks import Mark


@dataclass(frozen=True, eq=False)
class Scene:
    """The complete description of a widget's display in one state.

    Parameters
    ----------
    question : str
        The heading: the question that the widget answers.
    sentence : str, or sequence of str and Term
        A summary of the current state.
    rows : sequence of sequences of Block
        Rows from top to bottom, each with its blocks from left to right.
    controls : sequence of Slider, Options, Toggle, Entry or Button
        Shown under the rows.
    note : str
        A footnote, such as the source of the data.

    Examples
    --------
    >>> from heldout.scene import Axis, Points
    >>> panel = Panel("data", Axis(), Axis(), [Points(0.5, 0.5)], alt="One point.")
    >>> Scene("Where is the point?", "In the centre.", [[panel]]).question
    'Where is the point?'
    """

    question: str
    sentence: RichText
    rows: Sequence[Sequence[Block]]
    controls: Sequence[Control] = ()
    note: str = ""

    def blocks(self) -> Iterator[Block]:
        """Yield every block in breadth-first order, including the blocks inside stacks.

        Examples
        --------
        >>> from heldout.scene import Notes
        >>> scene = Scene("Why?", "", [[Stack("sidebar", [Notes("notes", [])])]])
        >>> [block.name for block in scene.blocks()]
        ['sidebar', 'notes']
        """
        queue = [block for row in self.rows for block in row]
        for block in queue:
            yield block
            if isinstance(block, Stack):
                queue.extend(block.blocks)

    def panels(self) -> Iterator[Panel]:
        """Yield every `Panel`.

        Examples
        --------
        >>> from heldout.scene import Axis, Notes
        >>> row = [Panel("data", Axis(), Axis(), [], alt="Empty."), Notes("notes", [])]
        >>> [panel.name for panel in Scene("Why?", "", [row]).panels()]
        ['data']
        """
        return (block for block in self.blocks() if isinstance(block, Panel))

    def inputs(self) -> Iterator[Control | InteractiveMark]:
        """Yield every enabled interactive mark, then every control.

        Examples
        --------
        >>> from heldout.scene import Toggle
        >>> scene = Scene("Why?", "", [], [Toggle("shuffle", "Shuffle")])
        >>> [control.name for control in scene.inputs()]
        ['shuffle']
        """
        for panel in self.panels():
            yield from (mark for mark in panel.marks if not isinstance(mark, Mark) and mark.live)
        yield from self.controls

    def stops(self) -> dict[str, Stops]:
        """Return the selectable values of each `Handle`, `Slider` and `Options`, by trait name.

        Examples
        --------
        >>> Scene("Why?", "", [], [Slider("k", "Neighbours", [1, 3, 5], "3")]).stops()
        {'k': [1, 3, 5]}
        """
        return {
            control.name: list(control.options) if isinstance(control, Options) else control.stops
            for control in self.inputs()
            if isinstance(control, Handle | Slider | Options)
        }

    def only(self, controls: Collection[str] | None, panels: Collection[str] | None) -> Self:
        """Return the scene with only the named controls and blocks.

        Parameters
        ----------
        controls : collection of str or None
            The controls to keep, or None for all. Other interactive marks are drawn but disabled.
        panels : collection of str or None
            The blocks to keep, or None for all. A selected `Handle` whose panel is removed
            becomes a `Slider`.

        Examples
        --------
        >>> from heldout.scene import Toggle
        >>> scene = Scene("Why?", "", [], [Toggle("shuffle", "Shuffle"), Toggle("scale", "Scale")])
        >>> [control.name for control in scene.only(["scale"], None).controls]
        ['scale']
        """
        if controls is None and panels is None:
            return self
        rows = [list(_filter_blocks(row, panels, controls)) for row in self.rows]
        selected_controls = [
            control for control in self.controls if _is_selected(control.name, controls)
        ]
        scene = replace(self, rows=[row for row in rows if row], controls=selected_controls)
        selected_names = {control.name for control in scene.inputs()}
        sliders = {
            handle.name: Slider(handle.name, handle.label, handle.stops, handle.text)
            for handle in self.inputs()
            if isinstance(handle, Handle)
            and handle.name not in selected_names
            and _is_selected(handle.name, controls)
        }
        return replace(scene, controls=[*sliders.values(), *selected_controls])


def _is_selected(name: str, selection: Collection[str] | None) -> bool:
    return selection is None or name in selection


def _filter_blocks(
    blocks: Sequence[Block], names: Collection[str] | None, controls: Collection[str] | None
) -> Iterator[Block]:
    """Yield the blocks selected by ``names``. Selecting a stack selects all of its children."""
    for block in blocks:
        is_selected = _is_selected(block.name, names)
        if isinstance(block, Stack):
            child_names = None if is_selected else names
            if children := list(_filter_blocks(block.blocks, child_names, controls)):
                yield replace(block, blocks=children)
        elif is_selected:
            yield _restrict_inputs(block, controls) if isinstance(block, Panel) else block


def _restrict_inputs(panel: Panel, controls: Collection[str] | None) -> Panel:
    """Disable the interactive marks and the click handler that ``controls`` does not name."""
    if controls is None:
        return panel
    marks = [
        mark if isinstance(mark, Mark) or mark.name in controls else replace(mark, live=False)
        for mark in panel.marks
    ]
    return replace(panel, marks=marks, on_click=panel.on_click if panel.name in controls else None)
