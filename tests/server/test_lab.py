"""Copying the course for ``heldout lab``."""

from heldout.course.loading import BUILTIN_COURSE_ROOT, Course
from heldout.server.lab import copy_course


def test_copy_restores_missing_files_and_keeps_modified_ones(tmp_path):
    copy_course(tmp_path)
    expected_paths = [page.path for page in Course().list_pages()]
    assert [page.path for page in Course(tmp_path).list_pages()] == expected_paths
    modified, deleted = (f"notebooks/dashboards/{name}.ipynb" for name in ["split", "threshold"])
    (tmp_path / modified).write_text("my work")
    (tmp_path / deleted).unlink()
    assert copy_course(tmp_path).startswith("Copied 1 ")
    assert (tmp_path / modified).read_text() == "my work"
    assert (tmp_path / deleted).read_bytes() == (BUILTIN_COURSE_ROOT / deleted).read_bytes()
