"""The structure of the lectures and decks, and the feedback of their coding exercises."""

import re
from urllib.parse import unquote

import pytest
from tests.lectures.helpers import get_outputs_of_type
from tests.lectures.notebook_runner import (
    DECKS,
    LECTURES,
    ROOT,
    read_cells,
    read_markdown,
    read_prose,
    run_notebook,
)

from heldout.exercises import Calculate, Choose, Explain, Guess, Verdict, Write
from heldout.exercises._base import Exercise
from heldout.exercises._code import load_function
from heldout.explorer import Explorer

#: The longest line of code that fits the width of a page.
MAX_CODE_LINE_LENGTH = 77


def parametrize_paths(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.stem}"
    )


@pytest.mark.slow
@parametrize_paths(LECTURES)
def test_lecture_has_each_exercise_type_with_source_hidden(path):
    exercises = {
        cell_id: output
        for cell_id, output in run_notebook(path).outputs.items()
        if isinstance(output, Exercise)
    }
    assert len(exercises) >= 8
    assert set(map(type, exercises.values())) >= {Choose, Calculate, Guess, Write, Explain}
    for cell in read_cells(path):
        if cell.id in exercises:
            assert cell.metadata.get("jupyter", {}).get("source_hidden"), cell.id
            assert "show-code" not in cell.metadata.get("tags", [])
            assert exercises[cell.id]._repr_html_()


@pytest.mark.slow
@parametrize_paths(LECTURES)
def test_solutions_pass_and_mistakes_get_their_hints(path):
    exercises = get_outputs_of_type(path, Write)
    statuses = [verdict.status for verdict in get_outputs_of_type(path, Verdict)]
    assert statuses == ["unanswered"] * len(exercises)
    for exercise in exercises:
        assert exercise.check(load_function(exercise.solution)), exercise.question
        assert exercise.mistakes
        for hint, source in exercise.mistakes.items():
            verdict = exercise.check(load_function(source))
            assert verdict.status == "wrong" and verdict.message.endswith(hint), hint


@pytest.mark.slow
@parametrize_paths([*LECTURES, *DECKS])
def test_notebook_runs_without_warnings(path):
    assert [str(warning.message) for warning in run_notebook(path).warnings] == []


@pytest.mark.slow
@parametrize_paths(sorted(ROOT.glob("notebooks/0[56]-*.ipynb")))
def test_lecture_has_at_most_eight_widgets(path):
    assert len(get_outputs_of_type(path, Explorer)) <= 8


@parametrize_paths(sorted(ROOT.glob("slides/0[56]-*.ipynb")))
def test_deck_timings_total_50_to_60_minutes(path):
    durations = re.findall(r"\*\*(\d) minutes?\.", read_prose(path))
    assert 50 <= sum(map(int, durations)) <= 60


@parametrize_paths([*LECTURES, *DECKS])
def test_visible_code_fits_page_width(path):
    cells = [cell for cell in read_cells(path) if "show-code" in cell.metadata.get("tags", [])]
    line_lengths = [len(line) for cell in cells for line in cell.source.splitlines()]
    assert max(line_lengths, default=0) <= MAX_CODE_LINE_LENGTH


@parametrize_paths(DECKS)
def test_deck_has_15_to_25_slides_with_speaker_notes(path):
    slide_count, slides_with_notes = 0, set()
    for cell in read_cells(path):
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        if slide_type in ("slide", "subslide"):
            slide_count += 1
        elif slide_type == "notes":
            slides_with_notes.add(slide_count)
    assert 15 <= slide_count <= 25
    assert slides_with_notes >= set(range(1, slide_count + 1))


@parametrize_paths(sorted((ROOT / "notebooks").rglob("*.ipynb")))
def test_relative_links_resolve_to_files_and_headings(path):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read_markdown(path))
    for relative_path, anchor in links:
        target_path = path.parent / relative_path if relative_path else path
        assert target_path.exists(), relative_path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read_markdown(target_path))
            assert unquote(anchor) in [heading.replace(" ", "-") for heading in headings]
