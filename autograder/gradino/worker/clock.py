"""Timing a call from outside the worker, in a way that a busy machine does not affect."""

import os
import time
from pathlib import Path
from typing import Literal

TICK = 0.05


def read_process(pid: int) -> tuple[float, bool] | None:
    """A process's CPU seconds and whether it wants to run, where the system tells."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), fields[0] == b"R"
    except (OSError, IndexError, AttributeError):
        return None


class Clock:
    """Looks at the worker once a tick, so a quick call costs no look at all."""

    def __init__(self, pid: int | None, cpu_seconds: float, wall_seconds: float) -> None:
        self._pid, self._cpu_limit, self._wall_limit = pid, cpu_seconds, wall_seconds
        self._last_look = time.monotonic()
        self._last_cpu: float | None = None
        self._cpu = self._waited = self._elapsed = 0.0
        self.served = 0.0  # the judge's own CPU time, spent on answering this call's questions

    @property
    def used(self) -> float:
        """The share of a limit that is used up."""
        return max(self._computed, self._waited / self._wall_limit)

    @property
    def _computed(self) -> float:
        # The second term is for systems whose CPU counters stand still.
        return max(
            (self._cpu + self.served) / self._cpu_limit, self._elapsed / self._wall_limit / 20
        )

    def resume(self) -> None:
        """Go on, without counting what happened since the last look."""
        self._last_look, self._last_cpu = time.monotonic(), None

    def is_due(self) -> bool:
        return time.monotonic() - self._last_look >= TICK

    def look(self) -> Literal["time", "waiting"] | None:
        """Which limit is exceeded, if any."""
        now = time.monotonic()
        # A longer gap means that the judge was paused, or the laptop asleep.
        passed, self._last_look = min(now - self._last_look, 10 * TICK), now
        self._elapsed += passed
        cpu, wants_to_run = (self._pid and read_process(self._pid)) or (0.0, False)
        if self._last_cpu is not None:
            self._cpu += max(0.0, cpu - self._last_cpu)
        self._last_cpu = cpu
        if not wants_to_run:
            self._waited += passed
        if self.used < 1:
            return None
        return "time" if self._computed >= 1 or not self._pid else "waiting"
