"""The `lessons` command: its options, and which function runs each subcommand."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from lessons import language
from lessons.language import UserError
from lessons_teacher.grading.cli_options import add_options


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit code.

    A UserError or an OSError is printed as one message, and gives 2. Ctrl+C gives 130.
    Bad options and `--help` raise SystemExit, as argparse does.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show every name.
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and options.command != "start":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        return _run(options, others)
    except KeyboardInterrupt:
        return 130
    except (UserError, OSError) as problem:
        print(problem, file=sys.stderr)
        return 2


def _run(options: argparse.Namespace, others: list[str]) -> int:
    """Run the chosen command, and return its exit code. `others` are for `lessons start`."""
    # The imports are deferred for start-up time: JupyterLab and the grader are slow to load.
    match options.command:
        case "start":
            from lessons_teacher.launch import start

            with language.speaking(options.language):
                start(options.language, others)
        case "grade":
            from lessons_teacher.grading.command import grade

            return grade(options)
        case "term":
            from lessons_teacher.grading.term import write_term

            print(*write_term(options.gradebooks, options.gradebook, options.weight), sep="\n")
        case "new":
            from lessons_teacher.build import new

            print(new(options.folder))
        case "build":
            from lessons_teacher.build import build

            asked = options.kinds or []
            kind = next((each for each in ("exam", "private", "open") if each in asked), None)
            print(*build(options.folder, kind, options.language), sep="\n")
        case "site":
            from lessons_teacher.site import build as site

            for remark in site.build(options.folder, options.lesson, options.solutions):
                print(remark)
            print(f"The site is in {options.folder}. To try it: lessons preview {options.folder}")
        case "preview":
            from lessons_teacher.site.build import preview

            preview(options.folder, options.port)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lessons", description="Learn Python with small games.")
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser(
        "start",
        help="open the course in JupyterLab",
        usage="lessons start [FOLDER] [--language CODE] [Jupyter's options]",
        description="Copy the handouts to FOLDER (default: my-course) and open JupyterLab there. "
        "Files that are already there are never overwritten.",
        allow_abbrev=False,
    )
    start.add_argument("--language", choices=language.available(), default=language.ENGLISH)

    grade = commands.add_parser(
        "grade",
        help="grade a class",
        description="Grade a zip, folder or notebook. ",
    )
    grade.add_argument("handins", nargs="+", help="a zip, folder or notebook")
    add_options(grade.add_argument)
    grade.add_argument(
        "--watch", action="store_true", help="keep the class page current as they work"
    )
    grade.add_argument("--junitxml", metavar="FILE", help="results for a CI system")
    grade.add_argument(
        "-n", dest="workers", metavar="N", type=int, help="default: one for each core"
    )

    term = commands.add_parser("term", help="join gradebooks into one table, with totals")
    term.add_argument("gradebooks", nargs="+", type=Path, help="files that lessons grade wrote")
    term.add_argument(
        "--gradebook", metavar="FILE", type=Path, default=Path("term.csv"), help="default: term.csv"
    )
    term.add_argument(
        "--weight", metavar="NAME=N", action="append", default=[], help="one for each gradebook"
    )

    new = commands.add_parser("new", help="begin a lesson of your own")
    new.add_argument("folder", metavar="NAME", type=Path, help="its name, and so its folder")
    build = commands.add_parser("build", help="write the handout and solution of your own lesson")
    build.add_argument("folder", type=Path)
    kinds = build.add_argument_group("kind", "default: that of the last handout, or else private")
    for kind, help in {
        "open": "give students the model answers, for solution()",
        "private": "give students no answers",
        "exam": "as --private, and checks give no help",
    }.items():
        kinds.add_argument(f"--{kind}", dest="kinds", action="append_const", const=kind, help=help)
    build.add_argument("--language", choices=language.available())

    site = commands.add_parser("site", help="build the course as a static site")
    site.add_argument("folder", type=Path, help="a new folder, or an earlier site's")
    site.add_argument(
        "--lesson",
        metavar="FOLDER",
        type=Path,
        action="append",
        default=[],
        help="add a built lesson of your own",
    )
    site.add_argument("--solutions", action="store_true", help="add the open lessons' solutions")
    preview = commands.add_parser("preview", help="serve a built site on this computer")
    preview.add_argument("folder", type=Path)
    preview.add_argument("--port", type=int, default=8000)
    return parser
