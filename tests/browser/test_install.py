"""End to end: install outside the checkout, serve, and operate the main widgets in a deck."""

import os
import shutil
import subprocess
import sys

import pytest
from tests.browser import gestures, launch

from heldout.course.loading import BUILTIN_COURSE_ROOT, Course, get_slide_type

pytestmark = pytest.mark.browser

MAIN_WIDGETS = ["BiasVarianceCurve", "SplitVisualiser", "ThresholdExplorer"]
# The build's requirements are in the test extra, so that nothing is downloaded.
OFFLINE_OPTIONS = ["--no-deps", "--no-build-isolation", "--no-index"]


def run_command(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A new repository with the checkout's current files, and none that git ignores."""
    if not (BUILTIN_COURSE_ROOT / ".git").exists():
        pytest.skip("Installing is tested from a git checkout.")
    directory = tmp_path_factory.mktemp("clone")
    names = run_command("git", "ls-files", "-zco", "--exclude-standard", cwd=BUILTIN_COURSE_ROOT)
    for name in names.split("\0"):
        if (BUILTIN_COURSE_ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(BUILTIN_COURSE_ROOT / name, directory / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in [["init", "-q"], ["add", "."], ["commit", "-qm", "Test", "--no-gpg-sign"]]:
        run_command(*git, *step, cwd=directory)
    return directory


def find_widget_cells(name):
    """Yield the deck and index of each cell that shows this widget, with its slide's index."""
    for deck in Course().list_pages("deck"):
        slide_index = -1
        for index, cell in deck.cells:
            slide_index += get_slide_type(cell) in ("slide", "subslide")
            if cell.cell_type == "code" and f"\nho.{name}" in f"\n{cell.source}":
                yield deck, index, slide_index


@pytest.mark.parametrize("source_kind", ["wheel", "git"])
def test_installed_package_serves_the_course(page, clone, tmp_path, source_kind):
    pip, site = [sys.executable, "-m", "pip", "-q"], tmp_path / "site"
    source = f"git+{clone.as_uri()}"
    if source_kind == "wheel":
        run_command(*pip, "wheel", *OFFLINE_OPTIONS, "--wheel-dir", tmp_path, clone)
        [source] = tmp_path.glob("*.whl")
    run_command(*pip, "install", *OFFLINE_OPTIONS, "--target", site, source)
    process_options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    script = "from heldout.course.loading import Course; print(Course().root)"
    course_root = run_command(sys.executable, "-c", script, **process_options).strip()
    assert course_root == str(site / "heldout/builtin_course")
    assert list(site.glob("*/heldout*"))  # the console script
    assert (site / "heldout/course/static/reveal/LICENSE").exists()

    with launch.serve_course(**process_options) as server:
        for name in MAIN_WIDGETS:
            locations = list(find_widget_cells(name))
            assert locations, f"No deck shows {name}."
            page.goto(server.url)
            page.locator(f'a[href="{locations[0][0].path}"]').click()
            page.wait_for_selector(launch.READY_SELECTOR)
            for _, index, slide_index in locations:  # stop at the first slide with a drag handle
                page.evaluate("(slide) => Reveal.slide(slide, 0, 999)", slide_index)
                widget = page.locator(f'[data-cell="{index}"] .ho')
                widget.and_(page.locator(launch.RENDERED_SELECTOR)).wait_for()
                if widget.locator(gestures.HANDLE_SELECTOR).count():
                    break
            gestures.move_by_mouse(widget)
            gestures.move_by_keyboard(widget)
            assert page.evaluate("Reveal.getIndices().h") == slide_index
