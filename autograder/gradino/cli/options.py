"""What several subcommands take, and opening the course that they name."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gradino.assignment import Assignment
from gradino.course import Course

Name = Annotated[str, Argument(metavar="ASSIGNMENT", help="Its folder's name, such as hw1.")]
CourseFolder = Annotated[
    Path | None,
    Option(
        "--course", help="Default: the course around the working folder, else the built-in one."
    ),
]
Lang = Annotated[str, Option(help="The language that students read: en or it.")]
Roster = Annotated[Path | None, Option(help="The class as CSV or .xlsx, to list who is missing.")]
Worksheet = Annotated[
    Path | None, Option(help="Moodle's grading worksheet, for the times of submission.")
]
Jobs = Annotated[int | None, Option(min=1, help="Processes to use. Default: one for each core.")]


def open_course(folder: Path | None) -> Course:
    course = Course.find(folder)
    print(f"Course: {course.root}" + " (built in)" * (course == Course.builtin()))
    return course


def open_assignment(name: str, folder: Path | None) -> tuple[Course, Assignment]:
    course = open_course(folder)
    return course, course.assignment(name)
