"""The assignment's pictures, drawn from the student's functions while they run in a worker."""

import importlib.util
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from gradino.assignment import Assignment, Exercise
from gradino.errors import CourseError, InputError
from gradino.judge.selfcheck import SelfCheck
from gradino.judge.student import StudentFailure
from gradino.student.kit import Kit
from gradino.submission import Program

Draw = Callable[[Any, Callable[[str], str]], Any]


def load_pictures(assignment: Assignment) -> dict[str, list[Draw]]:
    """`PICTURES` of the assignment's plots.py, which is optional."""
    path = assignment.folder / "plots.py"
    if not path.is_file():
        return {}
    module = sys.modules["gradino_plots"] = ModuleType("gradino_plots")
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        return dict(module.PICTURES)
    except Exception as error:
        raise CourseError(f"{path} does not give PICTURES: {error!r}.") from error


def draw(
    kit: Kit, check: SelfCheck, program: Program, exercise: Exercise, install: str
) -> Iterator[bytes | str]:
    """Each picture as a PNG, or why it cannot be drawn. `install` is how to get matplotlib."""
    if not importlib.util.find_spec("matplotlib"):
        raise InputError(kit.words("student.plot.no_matplotlib", command=install))

    def text(key: str) -> str:
        return str(kit.words.get(f"plots.{key}", key))

    for picture in load_pictures(kit.assignment).get(exercise.name, []):
        png = io.BytesIO()
        try:
            with check.student(program) as student, warnings.catch_warnings(action="ignore"):
                picture(student, text).savefig(png, format="png", dpi=110, bbox_inches="tight")
        except NotImplementedError:
            yield kit.words("student.plot.not_yet", exercise=exercise.name)
        except StudentFailure:
            yield kit.words("student.plot.failed", exercise=exercise.name)
        except Exception as error:
            yield kit.words("student.plot.unfit", exercise=exercise.name, cause=error)
        else:
            yield png.getvalue()
