"""The base class of every widget, with the methods that they all share."""

import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from IPython.display import display
lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from ..scene import Scene
from ..state.base import ExplorerState
from ..state.codegen import ConstructorCall
from ..state.frames import render_frame
from ..state.results import to_dataframe
from ._environment import is_in_jupyter, is_presenting
from ._signatures import document_constructors
from ._transport import StateWidget, get_definition
lazy from ..prerender.standalone import render_page
lazy from ..renderers.matplotlib import render_figure, render_png
lazy from ..renderers.matplotlib.publication import render_publication_figure

#: The timeout, in seconds, for slow functions when rendering the notebook's fallback PNG.
_PNG_TIMEOUT = 1.5
#: The style sheet recognizes the PNG by this width, and hides it while the widget is live.
_PNG_MARKER_WIDTH = 1001


class Explorer[Result](ExplorerState[Result], StateWidget):
    """A widget whose scene is a pure function of its state.

    A subclass declares its state with the traits of `heldout.explorer`, and implements `compute`
    and `draw`. Both run on immutable snapshots, also of states that the widget is not in.

    Parameters
    ----------
    controls : list of str, optional
        The controls to show; by default all.
    panels : list of str, optional
        The panels to show; by default all.
    layout : ipywidgets.Layout or dict, optional
        The CSS layout of the widget's container.
    **traits
        The initial value of any trait.

    Examples
    --------
    >>> from heldout.explorer import Whole
    >>> class Square(Explorer[int]):
    ...     side = Whole(2, 1, 9)
    ...     def compute(self):
    ...         return self.side**2
    ...     def draw(self):
    ...         return Scene("How large is it?", f"The area is {self.compute()}.", [])
    >>> Square(side=3).scene().sentence
    'The area is 9.'
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # anywidget derives an empty subclass for each instance, which needs no documentation.
        if cls.__name__ != cls.__bases__[0].__name__:
            document_constructors(cls, get_definition(cls).traits)

    def __init__(self, *, layout: Any = None, **kwargs: Any) -> None:
        super().__init__(layout=layout, **kwargs)
        self._default_layout = self.layout if layout is None else None

    @classmethod
    def with_data(cls, data: Any, call: ConstructorCall | str, /, **kwargs: Any) -> Self:
        """Create a widget on validated user data. Named constructors end with this call.

        Parameters
        ----------
        data : object
            What the widget then finds in ``self._data``. It must not be mutated.
        call : ConstructorCall or str
            The call that `to_python` reproduces; as a string, its source text up to the traits,
            such as ``"from_data(X, y"``.
        **kwargs
            The keywords of the class's constructor.
        """
        widget = cls.__new__(cls)
        widget._data = data
        widget._constructor_call = (
            ConstructorCall.from_prefix(call) if isinstance(call, str) else call
        )
        cls.__init__(widget, **kwargs)
        return widget

    def reset(self) -> None:
        """Restore the initial state.

        Examples
        --------
        >>> import heldout as ho
        >>> widget = ho.ThresholdExplorer(threshold=0.3)
        >>> widget.threshold = 0.6
        >>> widget.reset()
        >>> widget.threshold
        0.3
        """
        self.update(**self._session.initial_state)

    def scene(self) -> Scene:
        """Return the complete scene as plain data, waiting for any slow functions.

        Examples
        --------
        >>> import heldout as ho
        >>> [panel.name for panel in ho.ThresholdExplorer(panels=["roc"]).scene().panels()]
        ['roc']
        """
        return render_frame(self._snapshot, math.inf).scene

    def table(self) -> pd.DataFrame:
        """Return the numbers behind the scene as a DataFrame.

        Examples
        --------
        >>> import heldout as ho
        >>> "recall" in ho.ThresholdExplorer().table()
        True
        """
        return to_dataframe(self.result)

    def figure(
        self,
        panel: str | None = None,
        *,
        ax: Axes | None = None,
        figsize: tuple[float, float] | None = None,
        heading: bool | None = None,
        dark: bool = False,
    ) -> Figure:
        """Return the scene, or one panel of it, as a matplotlib Figure.

        By default the figure looks like the widget. With `panel`, `ax`, `figsize` or
        ``heading=False`` it is styled for publication: it follows ``matplotlib.rcParams``, and
        shows the value of each drag handle instead of the handle.

        Parameters
        ----------
        panel : str, optional
            The name of the only panel to draw.
        ax : matplotlib.axes.Axes, optional
            The Axes to draw `panel` into, in data coordinates; its Figure is returned. By default
            a new Figure is created, which is not registered with pyplot.
        figsize : tuple of float, optional
            The width and height of the new Figure in inches. One panel is 3.4 wide by default.
            A size that cannot hold the content raises ValueError.
        heading : bool, optional
            Whether to draw the question, the sentence and the note. By default they are drawn
            with the whole scene, and not with one panel.
        dark : bool, default=False
            Whether to use the dark theme. A dark background in `ax` or rcParams also selects it.

        Examples
        --------
        >>> import heldout as ho
        >>> len(ho.ThresholdExplorer(panels=["roc"]).figure().axes)
        1
        >>> ho.ThresholdExplorer().figure("roc", figsize=(3.4, 3)).axes[0].get_ylabel()
        'Recall'
        """
        if panel is None and ax is None and figsize is None and heading in (None, True):
            return render_figure(self.scene(), dark=dark)
        return render_publication_figure(self.scene(), panel, ax, figsize, heading, dark)

    def save_html(
        self, path: str | os.PathLike[str], grid: Mapping[str, Iterable[Any]] | None = None
    ) -> Path:
        """Write one HTML file that stays interactive with no kernel and no network.

        Parameters
        ----------
        path : path-like
            The file to write. It is also the return value.
        grid : mapping of str to list, optional
            The values to prerender for each trait; other controls are disabled. By default each
            control keeps as many values as a few seconds and megabytes allow. The lead control
            always works.

        Examples
        --------
        >>> import tempfile
        >>> import heldout as ho
        >>> with tempfile.TemporaryDirectory() as directory:
        ...     ho.NoFreeLunch().save_html(f"{directory}/lunch.html", grid={}).name
        'lunch.html'
        """
        Path(path).write_text(render_page(self._session, grid), encoding="utf-8")
        return Path(path)

    def close(self) -> None:
        """Remove the widget from the page and release its data.

        Examples
        --------
        >>> import heldout as ho
        >>> widget = ho.ThresholdExplorer()
        >>> widget.close()
        >>> widget.comm is None
        True
        """
        if self.comm is not None:
            if self._default_layout is not None:
                self._default_layout.close()
            # Unfinished jobs refer back to the cache; clearing it frees the data without the GC.
            self._snapshot.cache.clear()
            self._commit(self._snapshot.with_attributes({"_data": _ClosedData()}), render=False)
        super().close()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        bundle = super()._repr_mimebundle_(**kwargs)
        if bundle and not is_presenting():
            try:
                frame = render_frame(self._snapshot, _PNG_TIMEOUT)
            except Exception:  # The live widget reports a failing fit.
                frame = render_frame(self._snapshot, None)
            data, metadata = bundle
            data["image/png"], metadata["image/png"] = render_png(frame.scene)
        return bundle

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_() or ({"text/plain": repr(self)}, dict[str, Any]())
        if "image/png" in data and is_in_jupyter():
            # Without a kernel JupyterLab shows an error instead of a PNG in the widget's bundle,
            # so the PNG is a separate output.
            image = {"image/png": data.pop("image/png")}
            metadata["image/png"]["width"] = _PNG_MARKER_WIDTH
            display(data, raw=True)
            display(image, raw=True, metadata=metadata)
        else:
            display(data, raw=True, metadata=metadata)

    def __repr__(self) -> str:
        return self.to_python().removeprefix("ho.")


class _ClosedData:
    def __getattr__(self, name: str) -> Any:
        raise ValueError("This widget is closed and has released its data. Create a new one.")
