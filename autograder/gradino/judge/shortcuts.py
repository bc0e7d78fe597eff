"""Passing a check without working out its inputs and expected values again.

A check's inputs are fixed by the seed, so its next call and its verdict follow from the replies
so far. The student's code gets every call. If it replies, byte for byte, as code that passed did,
it passes. At the first new reply, the check itself takes over.
"""

import contextlib
import hashlib
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from gradino.assignment import Assignment
from gradino.judge.failures import StudentFailure
from gradino.judge.student import Caller, Student, calls_of
from gradino.judge.suite import Check, Suite, Verdict
from gradino.worker import wire
from gradino.worker.client import Outcome, Remote, Returned, Worker

# So that memory does not grow with the class.
_SMALL = wire.Bounds(header=16 << 10, blob=16 << 10)
_CALLS_KEPT = 128  # for each check


@dataclass
class _Step:
    """A check's next call, and where each reply to it has led. Without a call, it has passed."""

    call: bytes = b""
    unpacked: Any = None
    after: dict[bytes, "_Step"] = field(default_factory=dict)


class _Tape:
    """Notes a check's calls. It answers those that were just made, and passes on the rest."""

    def __init__(self, caller: Caller, made: Iterable[tuple[bytes, Outcome]]) -> None:
        self._caller, self._made = caller, deque(made)
        self.notes: list[tuple[bytes, bytes]] = []

    def call(
        self,
        owner: str,
        target: tuple[Remote | None, str],
        args: list[Any] | None,
        kwargs: dict[str, Any],
        handle: Callable[[Worker, wire.Ref], Remote],
    ) -> Outcome:
        call = _plain((owner, args, kwargs)) if target[0] is None and args is not None else b""
        if self._made and self._made[0][0] == call:
            outcome = self._made.popleft()[1]
        else:
            outcome = self._caller.call(owner, target, args, kwargs, handle)
        self.notes.append((call, _digest(outcome)))
        return outcome


class Shortcuts:
    def __init__(self, suite: Suite, assignment: Assignment) -> None:
        self._suite, self._assignment = suite, assignment
        self._first: dict[str, _Step] = {}
        self._room = {check.id: _CALLS_KEPT for check in suite.checks}

    def run(self, check: Check, caller: Caller) -> Verdict:
        student = Student(caller, self._assignment)
        calls, made = calls_of(student), []
        step = self._first.get(check.id)
        while step and step.call:
            name, args, kwargs = step.unpacked
            with contextlib.suppress(StudentFailure):
                getattr(student, name)(*args, **kwargs)
            made.append((step.call, calls[-1].outcome))
            step = step.after.get(_digest(calls[-1].outcome))
        if step:
            return Verdict(check, calls, None)
        tape = _Tape(caller, made)
        verdict = self._suite.run(check, Student(tape, self._assignment))
        if verdict.error is None and all(map(all, tape.notes)):
            self._learn(check.id, tape.notes)
        return verdict

    def _learn(self, check: str, notes: list[tuple[bytes, bytes]]) -> None:
        if not 0 < len(notes) <= self._room[check]:
            return
        self._room[check] -= len(notes)
        step = self._first.setdefault(check, _Step())
        for call, reply in notes:
            if not step.call:
                step.call, step.unpacked = call, wire.decode(call)
            if step.call != call:  # the check draws numbers that are not from the seed
                del self._first[check]
                self._room[check] = 0
                return
            step = step.after.setdefault(reply, _Step())


def _plain(value: Any) -> bytes:
    """Empty for what is large, or holds a function or a handle: such a check always runs."""
    try:
        return wire.encode(value, bounds=_SMALL)
    except wire.WireError:
        return b""


def _digest(outcome: Outcome) -> bytes:
    seen = [outcome.value, outcome.changed] if isinstance(outcome, Returned) else repr(outcome)
    frame = _plain(seen)
    return frame and hashlib.sha256(frame).digest()
