"""The commands that work on a folder of results. None of them needs the course."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gradino.cli.options import Roster, Worksheet

Folder = Annotated[Path, Argument(metavar="DIR", help="What `gradino grade --out` wrote.")]


def report(folder: Folder, roster: Roster = None, worksheet: Worksheet = None) -> None:
    """Apply your decisions, and write the grades, feedback and report again. No code is rerun."""
    from gradino.publish.folder import publish
    from gradino.publish.terminal import print_summary

    print_summary(publish(folder, roster, worksheet))


def show(
    folder: Folder,
    student: Annotated[str, Argument(help="An id, an email address or a name.")],
) -> None:
    """Print one student's case: the grade, failed checks with their inputs, the seed, the code."""
    from gradino.publish.case import print_case

    print_case(folder, student)


def export(
    folder: Folder,
    into: Annotated[Path, Option(help="Moodle's grading worksheet or Canvas's gradebook, as CSV.")],
    out: Annotated[Path, Option(help="Where to write the filled copy.")],
    column: Annotated[str | None, Option(help="The grade column, if there are several.")] = None,
) -> None:
    """Fill the totals into a copy of your gradebook, scaled to its maximum."""
    from gradino.publish.export import export as fill
    from gradino.publish.terminal import say, say_list

    exported = fill(folder, into, out, column)
    say(f"Wrote {out}. Grades filled into {exported.column!r}: {exported.filled}.")
    for heading, lines in exported.notes.items():
        say_list(heading, lines)
    say_list("Warnings", exported.book.warnings)
