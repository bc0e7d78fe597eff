"""The judge's end of one worker. It believes nothing that the worker says."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from time import thread_time
from typing import Any, Literal

from gradino.assignment import Limits
from gradino.worker import wire
from gradino.worker.clock import TICK, Clock, read_process
from gradino.worker.launch import Launcher, WorkerFault, disabled
from gradino.worker.protocol import OUT_OF_MEMORY, OUT_OF_TIME, Setup, builtin_base
from gradino.worker.scratch import is_overfull

START_SECONDS = 120
# A callback runs in the judge, where a huge argument could broadcast to a huger array.
CALLBACK_BYTES = 16 << 10
# All top-level code of one call together may use this many time limits.
LOADING_LIMITS = 5

Reason = Literal["time", "waiting", "memory", "disk", "exit", "crash", "garbled"]
StandIn = Callable[[str, list[Any], dict[str, Any]], Any]


@dataclass(frozen=True)
class Returned:
    value: Any
    changed: list[int] = field(default_factory=list)  # positions of the arguments that it changed
    printed: str = ""


@dataclass(frozen=True)
class Raised:
    kind: str
    base: str  # its nearest built-in class
    message: str = ""
    file: str = ""
    line: int = 0
    printed: str = ""


@dataclass(frozen=True)
class Stopped:
    reason: Reason
    statement: tuple[str, int] | None = None  # the top-level statement that was running


Outcome = Returned | Raised | Stopped


def message_of(outcome: Outcome) -> list[Any]:
    """The reply that a worker sends for this outcome."""
    return [type(outcome).__name__.lower(), *vars(outcome).values()]


def outcome_of(message: Any) -> Outcome:
    match message:
        case ["returned", value, list(changed), str(printed)]:
            return Returned(value, [i for i in changed if type(i) is int], printed)
        case ["raised", _, "MemoryError", *_]:
            return Stopped("memory")
        case ["raised", str(kind), str(base), str(text), str(file), int(line), str(printed)]:
            return Raised(kind, base, text, file, line, printed)
    return Stopped("garbled")


class Remote:
    """An object that stayed in a worker."""

    def __init__(self, worker: "Worker", ref: wire.Ref) -> None:
        self._worker, self._ref = worker, ref


class _Stop(BaseException):
    def __init__(self, reason: Reason | None) -> None:
        self.reason = reason  # None: it died, and its exit code tells why


class Worker:
    def __init__(self, launcher: Launcher, setup: Setup, limits: Limits) -> None:
        self._limits = limits
        self._process = launcher.start()
        self._buffer = bytearray()
        self._callbacks: list[Callable[..., Any]] = []
        self._statement: tuple[str, int] | None = None
        self._pid: int | None = None
        self.alive = True
        self.used = 0.0  # the share of a time limit that the last call took
        self._clock = Clock(None, START_SECONDS, START_SECONDS)
        try:
            _, pid, self.protection = self._receive(lambda ref: ref)[0]
            if "cpu_clock" not in disabled() and read_process(os.getpid()):
                self._pid = pid
            setup["own_clock"] = None if self._pid else limits.cpu_seconds
            self._send(wire.encode(["setup", setup]))
        except _Stop:
            self.close()
            raise WorkerFault(
                "A worker died while starting, before any student code ran."
            ) from None

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._process.stop()

    def call(
        self,
        target: tuple[Remote | None, str],
        args: list[Any] | None,
        kwargs: dict[str, Any],
        *,
        resolve: Callable[[wire.Ref], Remote],
        stand_ins: dict[str, list[str]],
        stand_in: StandIn,
        share: float = 1,
    ) -> Outcome:
        """Call a name or a handle's method, within `share` of the time limits.

        `resolve` makes a handle of an object left in the worker. `stand_in` answers for the
        functions in `stand_ins`, which gives the parameters of each.
        """
        request = wire.encode(["call", *target, args, kwargs, stand_ins], self._refer)
        own = self._clock = self._new_clock(share)
        loading = 0.0
        try:
            self._send(request)
            while True:
                message, size = self._receive(resolve)
                match message:
                    case ["at", str() | None as file, int() | None as index]:
                        loading += self._enter(file, index, own)
                        if loading > LOADING_LIMITS:
                            raise _Stop("time")
                    case ["ask", str(name), list(values), dict(named)] if name in stand_ins:
                        self._answer(stand_in, [name, values, named], {})
                    case ["ask", int(number), list(values), dict(named)]:
                        fits = size <= max(CALLBACK_BYTES, len(request))
                        self._answer(self._callback(number, fits), values, named)
                    case _:
                        return self._finish(message)
        except _Stop as stop:
            return self._stopped(stop.reason)
        finally:
            self.used = own.used

    def _new_clock(self, share: float = 1) -> Clock:
        # Without a CPU clock, a short wall limit would punish a busy machine.
        wall = self._limits.wall_seconds * (share if self._pid else max(share, 0.25))
        return Clock(self._pid, self._limits.cpu_seconds * share, wall)

    def _enter(self, file: str | None, index: int | None, own: Clock) -> float:
        """Give a top-level statement its own clock. Returns what the last one used."""
        used = 0.0 if self._clock is own else self._clock.used
        if file is None or index is None:
            self._statement, self._clock = None, own
            own.resume()
        else:
            self._statement, self._clock = (file, index), self._new_clock()
        return used + 1e-4  # so that announcements alone cannot go on for ever

    def _finish(self, message: Any) -> Outcome:
        self._statement = None
        if is_overfull(self._process.scratch):
            raise _Stop("disk")
        if isinstance(outcome := outcome_of(message), Stopped):
            raise _Stop(outcome.reason)
        return outcome

    def _stopped(self, reason: Reason | None) -> Stopped:
        if reason is None and self.alive:
            self.alive = False
            code = self._process.stop(explain=True)
            known: dict[int, Reason] = {OUT_OF_MEMORY: "memory", OUT_OF_TIME: "time"}
            reason = known.get(code, "exit" if 0 <= code < 256 else "crash")
        self.close()
        return Stopped(reason or "crash", self._statement)

    def _callback(self, number: int, fits: bool) -> Callable[..., Any]:
        def refuse(*args: Any, **kwargs: Any) -> None:
            raise ValueError("these arguments are too big for the function that you were given")

        if not -len(self._callbacks) <= number < 0:
            raise _Stop("garbled")
        return self._callbacks[-number - 1] if fits else refuse

    def _answer(self, function: Callable[..., Any], args: list[Any], named: dict[str, Any]) -> None:
        """The student chose these arguments, so a failure goes back to the student's call."""
        clock, started = self._clock, thread_time()
        try:
            reply = wire.encode(["answer", function(*args, **named)], self._refer)
        except WorkerFault:
            raise
        except Exception as error:
            reply = wire.encode(["refuse", builtin_base(type(error)), str(error)])
        self._clock = clock
        clock.served += thread_time() - started
        if not self.alive:
            raise _Stop("crash")
        self._send(reply)

    def _refer(self, value: Any) -> wire.Ref:
        if isinstance(value, Remote) and value._worker is self:
            return value._ref
        if not callable(value):
            raise wire.WireError(f"cannot send a {type(value).__name__} to the student's code")
        self._callbacks.append(value)
        return wire.Ref(-len(self._callbacks), "function")

    def _watch(self) -> None:
        if self._clock.is_due():
            if reason := self._clock.look():
                raise _Stop(reason)
            if is_overfull(self._process.scratch):
                raise _Stop("disk")

    def _send(self, frame: bytes) -> None:
        unsent = memoryview(frame)
        while unsent := unsent[self._process.send(unsent, TICK) :]:
            self._watch()

    def _receive(self, resolve: Callable[[wire.Ref], Any]) -> tuple[Any, int]:
        try:
            self._fill(wire.LENGTHS.size)
            self._fill(size := wire.frame_size(self._buffer, wire.FROM_WORKER))
            frame = bytes(self._buffer[:size])
            del self._buffer[:size]
            return wire.decode(frame, resolve), size
        except wire.WireError:
            raise _Stop("garbled") from None

    def _fill(self, size: int) -> None:
        while len(self._buffer) < size:
            self._watch()
            chunk = self._process.receive(TICK)
            if chunk == b"":
                raise _Stop(None)
            self._buffer += chunk or b""
