"""Small courses for tests."""

import nbformat
from nbformat import v4


def make_markdown_cell(source, slide=None, tags=()):
    return v4.new_markdown_cell(source, metadata=_build_metadata(slide, tags))


def make_code_cell(source, slide=None, tags=()):
    return v4.new_code_cell(source, metadata=_build_metadata(slide, tags))


def _build_metadata(slide, tags):
    return {"tags": list(tags), **({"slideshow": {"slide_type": slide}} if slide else {})}


def write_notebook(file, *cells, **metadata):
    file.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=list(cells), metadata=metadata), file)
    return file


def write_sample_course(root):
    """Write a lecture, its deck, a dashboard and a glossary, and some files that are private."""
    widget = make_code_cell(
        "import heldout as ho\n"
        "ho.ThresholdExplorer(panels=['cases'], controls=['threshold', 'prevalence'])"
    )
    write_notebook(
        root / "notebooks/01-first.ipynb",
        make_markdown_cell("# First steps\n\nWhere it starts."),
        make_code_cell("hidden_answer = 6 * 7\nprint(hidden_answer)"),
        make_markdown_cell(
            "## Try it\n\nThe mean is $\\bar{x}$. See [recall](glossary.ipynb#Recall-rate)."
        ),
        widget,
    )
    write_notebook(
        root / "slides/01-first.ipynb",
        make_markdown_cell("# First steps\n\nOn a projector.", "slide"),
        make_markdown_cell("Welcome the room.", "notes"),
        make_markdown_cell("## Drag it", "slide"),
        widget,
        make_markdown_cell("Ask who gains.", "notes"),
        make_markdown_cell("## Two points\n\n- one\n- two", "slide", ["steps"]),
        make_markdown_cell("## A stock slider", "slide"),
        make_code_cell("from ipywidgets import interact\ninteract(lambda x=5: print('x is', x));"),
    )
    write_notebook(
        root / "notebooks/dashboards/cut.ipynb", make_markdown_cell("# Cut\n\nA threshold."), widget
    )
    padding_cell = make_markdown_cell("A line.\n\n" * 60)
    write_notebook(
        root / "notebooks/glossary.ipynb",
        make_markdown_cell("# Glossary"),
        padding_cell,
        make_markdown_cell("## Recall rate"),
    )
    for private_path in ["exam.ipynb", "notebooks/_draft.ipynb", "marks/all.ipynb"]:
        write_notebook(root / private_path, make_markdown_cell("# Private"))
    for private_path in ["notebooks/marks.csv", "notebooks/photo.png"]:
        (root / private_path).write_text("Private")
    return root
