"""Gradino beside `otter run` and nbgrader, in one run: python benchmarks/speed.py NBGRADER

NBGRADER is that command in an environment of its own. Beside Otter, one of its dependencies would
add seconds to each start of Otter.
"""

import csv
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from made_up_class import write_class
from peers import nbgrader_class, run, tool, trivial_otter_assignment

ROUNDS = 5
CLASS_SIZE = 200
NBGRADER_CLASS_SIZE = 10


def seconds(command: list[str], folder: Path, proof: str) -> float:
    """Wall time from a cold start. The output must hold `proof` that it graded."""
    started = time.perf_counter()
    output = run(command, folder)
    elapsed = time.perf_counter() - started
    if proof not in output:
        raise SystemExit(f"{' '.join(command)} did not say {proof!r}:\n{output}")
    return elapsed


def gradino_seconds(path: Path, out: Path, size: int) -> float:
    shutil.rmtree(out, ignore_errors=True)
    command = tool("gradino", "grade", "hw1", path, "--out", out)
    elapsed = seconds(command, out.parent, f"Graded now: {size}.")
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        wrong = sum(float(row["total"]) < float(row["max"]) for row in csv.DictReader(file))
    if wrong != size // 3:
        raise SystemExit(f"{wrong} of {size} lost points, and not a third.")
    return elapsed


def main(nbgrader_path: Path, folder: Path) -> None:
    write_class(folder / "class", CLASS_SIZE)
    otter = trivial_otter_assignment(folder / "otter")
    nbgrader = nbgrader_class(str(nbgrader_path), folder / "nbgrader", NBGRADER_CLASS_SIZE)
    # The tools take turns, so that a change in the machine's load meets them all.
    rounds = [
        (
            seconds(otter, folder / "otter", "Total Score: 1.000"),
            seconds(nbgrader, folder / "nbgrader", "student9") / NBGRADER_CLASS_SIZE,
            gradino_seconds(folder / "class", folder / "out", CLASS_SIZE) / CLASS_SIZE,
            gradino_seconds(folder / "class" / "student0000", folder / "out", 1),
        )
        for _ in range(ROUNDS)
    ]
    otter_run, nbgrader_each, each, cold = map(statistics.median, zip(*rounds, strict=True))
    print(f"Seconds per submission, median of {ROUNDS} rounds, {os.cpu_count()} cores")
    print(f"  otter run, trivial assignment  {otter_run:7.3f}")
    print(f"  nbgrader, class of {NBGRADER_CLASS_SIZE}          {nbgrader_each:7.3f}")
    print(f"  gradino, class of {CLASS_SIZE}          {each:7.3f}")
    print(f"  gradino, one from a cold start {cold:7.3f}")
    print(f"A class: {otter_run / each:.0f} times otter run")
    print(f"A class: {nbgrader_each / each:.0f} times nbgrader")
    print(f"A cold start: {otter_run / cold:.1f} times otter run")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).absolute(), Path(temporary))
