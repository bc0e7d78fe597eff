"""The output folder of `gradino grade`: starting it, and filling it from the results."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gradino.assignment import Assignment
from gradino.errors import InputError
from gradino.files import safe_name, write_atomically
from gradino.publish.gradebook import Gradebook, read_gradebook
from gradino.publish.grades_csv import grades_csv
from gradino.publish.record import RECORD, Record
from gradino.submission import Submission

# All that is written anew, and so must not be someone else's.
OURS = ["grades.csv", "report.html", "moodle-feedback.zip", "results", "feedback", "sources"]


@contextmanager
def file_errors() -> Iterator[None]:
    """A full disk, or a file that a spreadsheet holds open, ends in one message."""
    try:
        yield
    except OSError as error:
        path = error.filename2 or error.filename or "a file"
        raise InputError(f"Cannot use {path}: {error.strerror or error}.") from error


@file_errors()
def start(out: Path, assignment: Assignment, lang: str) -> None:
    """Make `out` this assignment's folder. The TA's files in it stay as they are."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file: --out takes a folder.")
    if (out / RECORD).exists():
        held = Record.load(out).assignment
        if held != assignment.name:
            raise InputError(f"{out} holds the grades of {held}: choose another --out.")
    elif foreign := [name for name in OURS if (out / name).exists()]:
        raise InputError(
            f"{out} already holds {', '.join(foreign)}, which grading would overwrite: "
            "choose another --out."
        )
    Record.of(assignment, lang).save(out)


def sources_of(out: Path, student: str) -> Path:
    return out / "sources" / safe_name(student)


@file_errors()
def write_sources(out: Path, submission: Submission) -> None:
    """The student's code as `.py` files in one folder, as Dolos and JPlag take it."""
    folder = sources_of(out, submission.student)
    if folder.exists():
        shutil.rmtree(folder)
    taken: set[str] = set()
    for name, text in submission.program.files.items():
        stem = name.replace("/", "_").removesuffix(".py")
        while safe_name(stem).casefold() in taken:
            stem += "_"
        taken.add(safe_name(stem).casefold())
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{safe_name(stem)}.py").write_bytes(text.encode(errors="backslashreplace"))


@file_errors()
def publish(out: Path) -> Gradebook:
    """Apply the TA's decisions to the stored results, and write all that follows from them."""
    book = read_gradebook(out)
    write_atomically(out / "grades.csv", grades_csv(book))
    return book
