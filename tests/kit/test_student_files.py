"""check.py, submit.py and pytest, run in the folder that a student unpacks."""

import json
import subprocess
import sys

import nbformat
import pytest
from student_zip import ANSWERS, HALF_GRADIENT, HW1, grade, members, released, run, write

from gradino.intake.program import arrange
from gradino.student.kit import Kit
from gradino.student.packing import notebook_file, pack
from gradino.student.work import Work
from gradino.words import Words


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "Università" / "my hw1 (1)", released())


def with_startup(folder, code):
    """An environment in which Python runs `code` first."""
    return {"PYTHONPATH": str(write(folder.parent / "startup", {"sitecustomize.py": code}))}


def notebook(*cells):
    return notebook_file(("code", cell) for cell in cells)


def test_an_untouched_folder_says_where_to_start(folder):
    check = run(folder, "check.py")
    assert check.returncode == 1
    assert check.stdout.count("not started") == 6
    assert "Next: write one_hot in encoding.py" in check.stdout
    assert "hidden tests hold 100" in check.stdout


def test_a_mistake_is_named_and_fails_only_its_exercise(folder):
    write(folder, ANSWERS | {"gradient.py": HALF_GRADIENT})
    check = run(folder, "check.py", "mse_gradient")
    assert (check.returncode, "[gradient.half]" in check.stdout) == (1, True)
    assert "Next: fix mse_gradient in gradient.py" in check.stdout
    assert run(folder, "check.py", ".\\mse.py").returncode == 0


def test_an_unknown_exercise_lists_the_choices(folder):
    check = run(folder, "check.py", "nope")
    assert check.returncode == 2
    assert check.stdout.endswith("mse, gradient, closed_form, gradient_descent, huber.\n")


def test_files_named_like_libraries_break_nothing(folder):
    broken = dict.fromkeys(["random.py", "numpy.py", "json.py", "argparse.py"], "1 / 0")
    check = run(write(folder, ANSWERS | broken), "check.py")
    assert (check.returncode, check.stdout.count("all examples pass")) == (0, 6)


def test_italian_on_a_cp1252_console_without_fork_or_resource(tmp_path):
    folder = write(tmp_path / "così è", released("hw1", "it"))
    write(folder, ANSWERS | {"gradient.py": HALF_GRADIENT, "huber.py": "δ = 1\nabsolute_loss(δ"})
    windows = (
        "import os, sys; del os.fork, os.killpg; sys.modules.update(resource=None, fcntl=None)"
    )
    environment = with_startup(folder, windows) | {"PYTHONIOENCODING": "cp1252"}
    check = run(folder, "check.py", **environment)
    assert (check.returncode, "[gradient.half]" in check.stdout) == (1, True)
    assert "Prossimo passo: correggi mse_gradient" in check.stdout
    assert "è" in check.stdout
    assert "delta" in run(folder, "check.py", "δ", **environment).stdout
    submit = run(folder, "submit.py", **environment)
    assert (submit.returncode, "così è" in submit.stdout) == (0, True)


@pytest.mark.parametrize(
    ("startup", "arguments", "advice"),
    [
        ("sys.version_info = (3, 9, 0)", [], "needs Python 3.11"),
        ("sys.modules['numpy'] = None", [], "needs numpy, which"),
        ("import pytest; pytest.__version__ = '7.4.4'", [], "needs pytest>=8.4"),
        ("sys.modules['matplotlib'] = None", ["--plot"], "pip install matplotlib"),
    ],
)
def test_an_unfit_python_gets_advice(folder, startup, arguments, advice):
    check = run(folder, "check.py", *arguments, **with_startup(folder, f"import sys; {startup}"))
    assert check.returncode != 0
    assert advice in check.stdout
    assert "Traceback" not in check.stdout


def test_a_damaged_kit_gets_advice(folder):
    check = run(write(folder, {"assignment.toml": "title = 3"}), "check.py")
    assert (check.returncode, "Extract the zip again" in check.stdout) == (2, True)


def test_hints_come_one_step_at_a_time(folder):
    first, second, *_ = Words("en", HW1.texts).get("hints.mse_gradient")
    once, twice = (run(folder, "check.py", "gradient", "--hint").stdout for _ in range(2))
    assert (first in once, second in once) == (True, False)
    assert (first in twice, second in twice) == (True, True)


def test_pictures_are_saved_beside_older_ones(folder):
    assert "not written yet" in run(folder, "check.py", "huber", "--plot").stdout
    write(folder, ANSWERS | {"pictures/huber-1.png": "my notes"})
    assert run(folder, "check.py", "huber", "--plot").returncode == 0
    assert (folder / "pictures/huber-1.png").read_text() == "my notes"
    assert (folder / "pictures/huber-1-v2.png").read_bytes().startswith(b"\x89PNG")


def test_watching_checks_again_after_a_save(folder):
    command = [sys.executable, folder / "check.py", "mse", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as watcher:

        def report():
            lines = []
            while (line := watcher.stdout.readline()) and "Ctrl+C" not in line:
                lines.append(line)
            return "".join(lines)

        try:
            assert "not started" in report()
            write(folder, {"saving": ANSWERS["mse.py"]}).joinpath("saving").replace(
                folder / "mse.py"
            )
            assert "all examples pass" in report()
        finally:
            watcher.terminate()


def test_plain_pytest_runs_the_examples_on_the_students_code(folder):
    write(folder, ANSWERS | {"huber.py": released()["huber.py"]})
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-rf"]
    output = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    failed = {line.split()[1].split("::")[0] for line in output.split("\n") if "FAILED" in line}
    assert failed == {"tests/test_huber.py"}
    assert " passed" in output


def test_submit_warns_and_its_zip_grades_as_the_folder(folder):
    helper = {"gradient.py": "from mine import mse_gradient", "mine.py": HALF_GRADIENT}
    write(folder, ANSWERS | helper | {"huber.py": released()["huber.py"]})
    expected = grade(folder)
    submit = run(folder, "submit.py")
    assert submit.returncode == 0
    assert "no points: absolute_loss, huber_loss, huber_gradient." in submit.stdout
    assert "still fail for: mse_gradient" in submit.stdout
    assert set(members(folder / "hw1-submission.zip")) == {*ANSWERS, "mine.py", "hw1.ipynb"}
    assert grade(folder / "hw1-submission.zip").score == expected.score
    assert 65 <= expected.score < 80


def test_an_earlier_submission_does_not_stand_in(folder):
    run(write(folder, ANSWERS), "submit.py")
    write(folder, {"mse.py": released()["mse.py"]})
    assert Work.read(Kit.open(folder)).submission.program.untouched == ["predict", "mse"]


def test_the_student_learns_that_the_file_beats_the_notebook(folder):
    write(folder, ANSWERS | {"hw1.ipynb": notebook(HALF_GRADIENT)})
    assert "The one in gradient.py counts." in run(folder, "submit.py").stdout


SOLVED = notebook(ANSWERS["gradient.py"])
ODD = json.dumps({"cells": [{"source": [HALF_GRADIENT], "outputs": 3}], "metadata": {"otter": 1}})
OTHER = notebook(ANSWERS["closed_form.py"])


@pytest.mark.parametrize(
    ("changes", "problem", "attempted"),
    [
        ({"hw1.ipynb": None}, None, {"mse"}),
        ({"hw1.ipynb": SOLVED[:200]}, None, {"mse"}),
        ({"hw1.ipynb": SOLVED[:200], "mse.py": None}, "needs_review", set()),
        ({"hw1.ipynb": ODD.encode("utf-16")}, None, {"mse", "gradient"}),
        ({"hw1-Copy1.ipynb": SOLVED}, None, {"mse", "gradient"}),
        ({"a.ipynb": SOLVED, "b.ipynb": OTHER}, None, {"mse", "gradient", "closed_form"}),
        ({"hw1.ipynb": SOLVED, "hw1 (1).ipynb": ODD}, "needs_review", {"mse", "gradient"}),
        ({"mine/hw1.ipynb": SOLVED}, None, {"mse", "gradient"}),
        ({"gradient.py": "from a.b import *", "a/b.py": HALF_GRADIENT}, None, {"mse", "gradient"}),
        ({"env/pyvenv.cfg": "", "env/bin/gradient.py": HALF_GRADIENT}, None, {"mse"}),
    ],
)
def test_the_zip_has_one_readable_notebook_and_loses_no_answer(folder, changes, problem, attempted):
    for path, content in ({"mse.py": ANSWERS["mse.py"]} | changes).items():
        write(folder, {path: content}) if content is not None else (folder / path).unlink()
    kit = Kit.open(folder)
    files = pack(kit, Work.read(kit))
    [name] = [path for path in files if path.endswith(".ipynb")]
    assert "/" not in name
    nbformat.validate(nbformat.reads(files[name].decode(), nbformat.NO_CONVERT))
    submission = arrange(files, HW1, Words())
    written = set(submission.program.homes) - set(submission.program.untouched)
    assert {HW1.exercise_of(name).name for name in written} == attempted
    assert submission.problem == problem
