"""How time and memory grow from 200 to 2,000 submissions: python benchmarks/scale.py"""

import contextlib
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from made_up_class import write_class
from peers import tool

SIZES = (200, 2000)


def megabytes(root: psutil.Process) -> float:
    """Of all its processes, with each shared page counted once (Linux's PSS)."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 2**20


def measure(folder: Path, size: int) -> tuple[float, float]:
    write_class(folder / "class", size)
    command = tool("gradino", "grade", "hw1", folder / "class", "--out", folder / "out")
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grading:
        root = psutil.Process(grading.pid)
        while grading.poll() is None:
            peak = max(peak, megabytes(root))
            time.sleep(0.25)
    if grading.returncode or len(list(folder.glob("out/results/*.json"))) != size:
        raise SystemExit(f"Grading {size} submissions failed.")
    return time.perf_counter() - started, peak


def main(folder: Path) -> None:
    measured = [measure(folder / str(size), size) for size in SIZES]
    for size, (seconds, peak) in zip(SIZES, measured, strict=True):
        print(f"{size:5} submissions: {seconds:6.1f} s, at most {peak:.0f} MB in all processes")
    (few, small), (many, large) = measured
    print(f"{SIZES[1] // SIZES[0]} times the class: ", end="")
    print(f"{many / few:.1f} times the time, {large / small:.1f} times the memory")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
