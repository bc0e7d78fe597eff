"""The wheel works outside the checkout, and its built-in course is closed to workers."""

import os
import subprocess
import sys
import zipfile

from marking import COURSE, write_class

from gradino.result import Result

PEEKING = """
import sys
from pathlib import Path
def mse_gradient(X, y, w):
    return Path(sys.modules["gradino"].__file__).with_name("builtin").joinpath(
        "tests/hidden/hw1/seed.txt").read_text()
"""


def test_the_wheel(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=COURSE.root, check=True)
    site = tmp_path / "site-packages"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["gradino"]

    def installed(*args):
        return subprocess.check_output(
            [sys.executable, "-m", "gradino", *args],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(site)},
            encoding="utf-8",
        )

    write_class(tmp_path / "class", {"right": {}, "peeking": {"gradient.py": PEEKING}})
    output = installed("grade", "hw1", "class", "--out", "out")
    assert f"{site / 'gradino' / 'builtin'} (built in)" in output
    right, peeking = (Result.load(tmp_path / f"out/results/{s}.json") for s in ("right", "peeking"))
    assert (right.score, peeking.score) == (100, 85)
    if "landlock" in peeking.protection:
        assert "PermissionError" in peeking.exercises["gradient"].feedback
    installed("release", "hw2", "--out", "zips", "--no-verify", "--lang", "it")
    with zipfile.ZipFile(tmp_path / "zips/hw2-student.zip") as student:
        assert "hw2/data/penguins.csv" in student.namelist()
        assert not [name for name in student.namelist() if "builtin" in name]
