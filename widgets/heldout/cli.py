"""The ``heldout`` command."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from . import __version__
lazy from .course.loading import Course
lazy from .export.site import export_site
lazy from .server.app import serve_course
lazy from .server.check import check_course
lazy from .server.forkserver import create_kernel_manager
lazy from .server.lab import copy_course, run_hub_server, run_jupyterlab

_COURSE_HELP = "a course directory (default: the built-in course)"


def run_serve(options: Namespace) -> None:
    """Serve the lectures, decks and dashboards with Voilà."""
    serve_course(
        Course(options.directory),
        port=options.port,
        open_browser=not options.no_browser,
        share=options.share,
        host=options.host,
        prefix=options.prefix,
        max_kernels=options.max_kernels,
        idle_minutes=options.idle_minutes,
        max_upload_mb=options.max_upload_mb,
    )


def run_lab(options: Namespace) -> None:
    """Copy the course to a directory and open JupyterLab there."""
    print(copy_course(options.directory), flush=True)
    if options.hub:
        run_hub_server(options.directory)
    elif not options.copy_only:
        run_jupyterlab(options.directory, port=options.port, open_browser=not options.no_browser)


def run_export(options: Namespace) -> None:
    """Write the course as a static site, whose widgets work with no server."""
    if options.course is None and Course(options.output_directory).list_pages():
        raise ValueError(
            f"{options.output_directory} contains notebooks, but DIR is the output directory. "
            f"To export them: heldout export site --course {options.output_directory}"
        )
    export_site(
        Course(options.course),
        options.output_directory,
        create_kernel_manager,
        include_notes=options.notes,
        include_pdf=options.pdf,
    )


def run_check(options: Namespace) -> None:
    """Execute every notebook through a real server, and report errors."""
    sys.exit(0 if check_course(Course(options.directory)) else 1)


def _make_range_type(
    convert: Callable[[str], float], minimum: float, maximum: float
) -> Callable[[str], float]:
    """Return an argparse ``type`` that accepts numbers from ``minimum`` to ``maximum``."""

    def number(text: str) -> float:  # argparse shows this name: "invalid number value"
        if not minimum <= (value := convert(text)) <= maximum:
            raise ArgumentTypeError(f"must be from {minimum} to {maximum}; got {text}")
        return value

    return number


def _add_directory_argument(parser: ArgumentParser, text: str, default: str | None = None) -> None:
    parser.add_argument(
        "directory", nargs="?", type=Path, default=default, metavar="DIR", help=text
    )


def _add_server_arguments(parser: ArgumentParser, default_port: int) -> None:
    parser.add_argument(
        "--port",
        type=_make_range_type(int, 1, 65535),
        default=default_port,
        help="the port to try first (default: %(default)s)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def _add_serve_arguments(parser: ArgumentParser) -> None:
    _add_directory_argument(parser, _COURSE_HELP)
    _add_server_arguments(parser, default_port=8866)
    parser.add_argument("--share", action="store_true", help="listen on the network, with a token")
    parser.add_argument("--host", help="with --share, the address to listen on (default: all)")
    parser.add_argument("--prefix", default="/", help="a URL path to serve under, such as /ml/")
    parser.add_argument(
        "--max-kernels",
        type=_make_range_type(int, 1, 10_000),
        default=40,
        metavar="N",
        help="the maximum number of kernels, one per open page (default: %(default)s)",
    )
    parser.add_argument(
        "--idle-minutes",
        type=_make_range_type(float, 0, 100_000),
        metavar="M",
        help="the idle timeout of a page's kernel; 0 disables it (default: 30 if shared, or 0)",
    )
    parser.add_argument(
        "--max-upload-mb",
        type=_make_range_type(int, 1, 250),
        metavar="MB",
        help="the maximum size of a Workbench upload (default: 10 if shared, or 250)",
    )


def build_parser() -> ArgumentParser:
    """Return the command-line parser."""
    parser = ArgumentParser(
        prog="heldout", description="What machine learning is, and how to test a model honestly."
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add_command(name: str, handler: Callable[[Namespace], None]) -> ArgumentParser:
        subparser = subparsers.add_parser(name, help=handler.__doc__, description=handler.__doc__)
        subparser.set_defaults(handler=handler)
        return subparser

    _add_serve_arguments(add_command("serve", run_serve))

    lab = add_command("lab", run_lab)
    _add_directory_argument(lab, "the copy's directory (default: %(default)s)", "heldout-course")
    _add_server_arguments(lab, default_port=8888)
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    lab.add_argument("--hub", action="store_true", help="run as a JupyterHub single-user server")

    export = add_command("export", run_export)
    export.add_argument("output_directory", type=Path, metavar="DIR", help="the output directory")
    export.add_argument("--course", type=Path, metavar="COURSE_DIR", help=_COURSE_HELP)
    export.add_argument("--pdf", action="store_true", help="also print each deck to PDF")
    export.add_argument("--notes", action="store_true", help="keep the speaker notes in the decks")

    _add_directory_argument(add_command("check", run_check), _COURSE_HELP)
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command with ``arguments``, which default to ``sys.argv[1:]``."""
    options = build_parser().parse_args(arguments)
    try:
        options.handler(options)
    except (ValueError, OSError) as error:
        sys.exit(f"heldout: {error}")
