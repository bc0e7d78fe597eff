"""The commands that make, prove and release an assignment."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gradino.cli.options import CourseFolder, Jobs, Lang, Name, open_assignment, open_course
from gradino.errors import CourseError
from gradino.files import write_atomically


def init(folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Make a private copy of the built-in course, with fresh seeds."""
    from gradino.authoring import init_course

    init_course(folder)
    print(f"Made a course in {folder}. It holds the answers: keep it private.")


def new(name: Name, course_folder: CourseFolder = None) -> None:
    """Add a small working assignment to your course, to edit into your own."""
    from gradino.authoring import new_assignment

    for path in new_assignment(open_course(course_folder), name):
        print(f"Wrote {path}")
    print(f"Edit these, then run: gradino verify {name}")


def stubs(name: Name, course_folder: CourseFolder = None) -> None:
    """Write the stubs in assignments/ again, from the model answers."""
    from gradino.release.stubs import stubs as generate

    course, assignment = open_assignment(name, course_folder)
    for file, text in generate(course, assignment).items():
        write_atomically(assignment.folder / file, text)
        print(f"Wrote {assignment.folder / file}")


def verify(
    name: Name,
    seeds: Annotated[int | None, Option(min=1, help="How many seeds to try. Default: 3.")] = None,
    mutants: Annotated[bool, Option(help="Try automatic changes to the model answers.")] = True,
    jobs: Jobs = None,
    course_folder: CourseFolder = None,
) -> None:
    """Prove that right answers get full marks, and that wrong ones are caught and named."""
    from gradino.grading.pool import cores
    from gradino.verify import proof, table

    course, assignment = open_assignment(name, course_folder)
    found = proof.verify(course, assignment, jobs or cores(), seeds or proof.SEEDS, mutants)
    table.print_proof(found)
    if found.problems:
        raise Exit(1)


def release(
    name: Name,
    out: Annotated[Path, Option(help="The folder for the two zips.")],
    lang: Lang = "en",
    verify: Annotated[bool, Option(help="Verify first, unless these files have passed.")] = True,
    course_folder: CourseFolder = None,
) -> None:
    """Write the student zip, and the autograder zip for Otter and Gradescope."""
    from gradino.grading.pool import cores
    from gradino.release.zips import student_folder, write_zips
    from gradino.verify import proof, table

    course, assignment = open_assignment(name, course_folder)
    files = student_folder(course, assignment, lang)
    if verify and proof.has_passed(course, assignment):
        print(f"{name} has not changed since it was verified.")
    elif verify:
        print(f"Verifying {name}. A pass is remembered until a file changes.", flush=True)
        found = proof.verify(course, assignment, cores())
        table.print_proof(found)
        if found.problems:
            raise CourseError("Nothing was released. Mend the problems, or pass --no-verify.")
    student, autograder = write_zips(course, assignment, lang, files, out)
    print(f"For students:   {student}")
    print(f"For Otter only: {autograder} (it holds the answers)")
