"""Assertions and accessors that the lectures' tests share."""

import numpy as np
from tests.lectures.notebook_runner import ROOT, read_cells, read_prose, run_notebook


def assert_prose_contains(paths, *phrases):
    """Assert that every phrase is in the Markdown of ``paths``, one path or a tuple of paths."""
    for path in paths if isinstance(paths, tuple) else [paths]:
        missing_phrases = [phrase for phrase in phrases if phrase not in read_prose(path)]
        assert not missing_phrases, f"{path} does not contain {missing_phrases}"


def get_output(path, cell_id):
    """Return a cell's output. ``cell_id`` may omit the ``-live`` suffix of a deck's cells."""
    outputs = run_notebook(path).outputs
    live_cell_id = f"{cell_id}-live"
    return outputs[live_cell_id if live_cell_id in outputs else cell_id]


def get_outputs_of_type(path, output_type):
    return [
        output for output in run_notebook(path).outputs.values() if isinstance(output, output_type)
    ]


def get_result_after(path, cell_id, **changes):
    """Return the result of a cell's widget with the trait ``changes``, then reset the widget."""
    widget = get_output(path, cell_id)
    widget.update(**changes)
    result = widget.result
    widget.reset()
    return result


def get_cell_source(path, cell_id):
    [source] = [cell.source for cell in read_cells(path) if cell.id == cell_id]
    return source


def rerun_cell(path, cell_id, *replacements):
    """Execute a cell after ``(old, new)`` text replacements, in a copy of the notebook's namespace.

    Return that copy.
    """
    source = get_cell_source(path, cell_id)
    for old_text, new_text in replacements:
        assert old_text in source, f"cell {cell_id!r} does not contain {old_text!r}"
        source = source.replace(old_text, new_text)
    namespace = dict(run_notebook(path).namespace)
    exec(source, namespace)
    return namespace


def collect_across_seeds(widget_class, field_name, **traits):
    """Return one field of the widget's result for each ``random_state`` from 0 to 29."""
    widget, values = widget_class(**traits), []
    for seed in range(30):
        widget.random_state = seed
        values.append(getattr(widget.result, field_name))
    return np.array(values)


def read_svg(name):
    return (ROOT / "notebooks" / "pictures" / f"{name}.svg").read_text(encoding="utf-8")
