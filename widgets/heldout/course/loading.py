"""Load the notebooks of a course directory. Nothing is cached, so an edit shows on reload."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import nbformat

type PageKind = Literal["lecture", "deck", "dashboard", "reference"]
Cell = nbformat.NotebookNode

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
_PACKAGED_COURSE = _PACKAGE_DIRECTORY / "builtin_course"
#: The built-in course's directory: in the installed package, or else the repository root.
BUILTIN_COURSE_ROOT = (
    _PACKAGED_COURSE if _PACKAGED_COURSE.is_dir() else _PACKAGE_DIRECTORY.parents[1]
)
COURSE_SUBDIRECTORIES = ("notebooks", "slides")


def get_tags(cell: Cell) -> list[str]:
    """Return the cell's ``metadata.tags``."""
    return cell.metadata.get("tags", [])


def get_slide_type(cell: Cell) -> str:
    """Return the cell's ``metadata.slideshow.slide_type``, or an empty string."""
    return cell.metadata.get("slideshow", {}).get("slide_type", "")


def is_file_inside(file: Path, directory: Path) -> bool:
    """Return whether ``file`` exists under ``directory`` after resolving symbolic links."""
    return file.is_file() and file.resolve().is_relative_to(directory)


@dataclass(frozen=True)
class Page:
    """One notebook. ``path`` is relative to the course ``root``, such as ``slides/01-a.ipynb``."""

    root: Path
    path: str

    @property
    def file(self) -> Path:
        return self.root / self.path

    @property
    def stem(self) -> str:
        return self.file.stem

    @property
    def kind(self) -> PageKind:
        directory_name = PurePosixPath(self.path).parent.name
        if directory_name == "slides":
            return "deck"
        if directory_name == "dashboards":
            return "dashboard"
        return "reference" if self.lecture_number is None else "lecture"

    @property
    def lecture_number(self) -> int | None:
        """The file name's numeric prefix, or else a dashboard's ``metadata.heldout.lecture``."""
        if prefix := re.match(r"\d+", self.stem):
            return int(prefix[0])
        if self.file.parent.name != "dashboards" or self.load_error:
            return None
        number = self.notebook.metadata.get("heldout", {}).get("lecture")
        return number if isinstance(number, int) else None

    @cached_property
    def notebook(self) -> Any:
        """The notebook without its saved outputs. Raises ValueError if the file is invalid."""
        try:
            notebook = nbformat.convert(nbformat.reader.reads(self.file.read_text("utf-8")), 4)
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = []
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise ValueError(f"{self.path} is not a valid Jupyter notebook.") from error
        return notebook

    @property
    def load_error(self) -> str:
        """The message of the error that `notebook` raises, or an empty string."""
        try:
            self.notebook  # noqa: B018
        except ValueError as error:
            return str(error)
        return ""

    @property
    def cells(self) -> list[tuple[int, Cell]]:
        """The cells that are executed or displayed, each with its index in the notebook."""
        return [
            (index, cell)
            for index, cell in enumerate(self.notebook.cells)
            if cell.cell_type != "raw" and cell.source.strip() and "lab-only" not in get_tags(cell)
        ]

    @property
    def code_cells(self) -> list[tuple[int, Cell]]:
        """The items of `cells` whose ``cell_type`` is "code"."""
        return [(index, cell) for index, cell in self.cells if cell.cell_type == "code"]

    @cached_property
    def _title_and_summary(self) -> tuple[str, str]:
        cells = [] if self.load_error else self.cells
        source = next((cell.source for _, cell in cells if cell.cell_type == "markdown"), "")
        if match := re.search(r"^# +(.+)\s*((?:^(?![#<>|]).+\n?)*)", source, re.MULTILINE):
            return match[1].strip(), " ".join(match[2].split())
        return self.stem, self.load_error

    @property
    def title(self) -> str:
        """The first Markdown cell's ``# Title``, as Markdown."""
        return self._title_and_summary[0]

    @property
    def summary(self) -> str:
        """The paragraph under the title, as Markdown."""
        return self._title_and_summary[1]

    @property
    def thumbnail_path(self) -> str | None:
        """The path of a dashboard's thumbnail relative to ``root``, if the file exists."""
        path = str(PurePosixPath(self.path).parent / "thumbnails" / f"{self.stem}.png")
        exists = self.kind == "dashboard" and is_file_inside(self.root / path, self.root)
        return path if exists else None

    @property
    def root_url(self) -> str:
        """The URL of the course root relative to this page, such as ``../``."""
        return "../" * self.path.count("/")

    def replace_suffix(self, suffix: str) -> str:
        """Return ``path`` with ``suffix`` instead of ``.ipynb``."""
        return self.path.removesuffix(".ipynb") + suffix

    def format_location(self, cell_index: int) -> str:
        """Return the path and the one-based cell number, for an error message."""
        return f"{self.path}, cell {cell_index + 1}"


class Course:
    """A directory that has ``notebooks/`` and ``slides/``, or a flat directory of notebooks."""

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        self.root = Path(root or BUILTIN_COURSE_ROOT).resolve()

    def require_pages(self) -> None:
        """Raise ValueError if the course has no notebooks."""
        if not self.list_pages():
            raise ValueError(
                f"There are no notebooks in {self.root}. Pass a directory that contains "
                "notebooks/ or slides/; `heldout lab DIR` creates one."
            )

    def list_pages(self, kind: PageKind | None = None) -> list[Page]:
        """Return all pages, or those of one ``kind`` sorted by lecture number."""
        is_flat = not any((self.root / name).is_dir() for name in COURSE_SUBDIRECTORIES)
        directories = ["."] if is_flat else [*COURSE_SUBDIRECTORIES, "notebooks/dashboards"]
        pages = [
            Page(self.root, file.relative_to(self.root).as_posix())
            for directory in directories
            for file in sorted((self.root / directory).glob("[!._]*.ipynb"))
            if is_file_inside(file, self.root)
        ]
        if kind is None:
            return pages
        return sorted(
            (page for page in pages if page.kind == kind),
            key=lambda page: (page.lecture_number is None, page.lecture_number or 0),
        )

    def find_page(self, path: str) -> Page | None:
        """Return the page at ``path``, or None: a file that is not a page is never served."""
        return next((page for page in self.list_pages() if page.path == path), None)

    def find_related_page(self, page: Page, kind: PageKind) -> Page | None:
        """Return the page of ``kind`` that has the stem of ``page``, or else its lecture number."""
        candidates = self.list_pages(kind)
        matches = [other for other in candidates if other.stem == page.stem]
        if (number := page.lecture_number) is not None:
            matches += [other for other in candidates if other.lecture_number == number]
        return next(iter(matches), None)
