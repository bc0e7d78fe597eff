"""Deciding which checks a function passes, so that each fault is charged once, where it lies."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

from gradino.judge.recording import RecordedSuite
from gradino.judge.suite import CheckRun
from gradino.worker.protocol import COPY, Signature
from gradino.worker.requests import Terms
from gradino.worker.session import SHORT_LIMIT, Session


@dataclass(frozen=True)
class Verdict:
    """How one function did, in its best attempt."""

    name: str
    runs: list[CheckRun] = field(default_factory=list)  # none if it was not written
    terms: Terms = field(default_factory=Terms)
    stood_in: list[str] = field(default_factory=list)  # the stand-ins that it called
    blocked: bool = False  # it needs those, and there is nothing to answer for them

    @property
    def helpers(self) -> list[str]:
        """The earlier functions that were answered for."""
        return list(dict.fromkeys(name.removesuffix(COPY) for name in self.stood_in))

    @property
    def failures(self) -> list[CheckRun]:
        return [run for run in self.runs if not run.passed]

    @property
    def passes(self) -> list[CheckRun]:
        return [run for run in self.runs if run.passed]

    @property
    def was_stopped(self) -> bool:
        return any(run.was_stopped for run in self.runs)

    @property
    def merit(self) -> tuple[float, int]:
        return sum(run.check.points for run in self.passes), len(self.passes)


class Judge:
    """Runs one suite on one program. Ask in the manifest's order: it remembers what was faulty."""

    def __init__(self, session: Session, suite: RecordedSuite, deadline: float = math.inf) -> None:
        self._session, self._suite, self._deadline = session, suite, deadline
        self._faulty: dict[str, Signature] = {}

    def verdict(self, name: str) -> Verdict:
        program = self._session.program
        is_written = name in program.homes and name not in program.untouched
        verdict = self._best_attempt(name) if is_written else Verdict(name)
        signature = self._suite.recording.signatures.get(name)
        if signature and (verdict.failures or not is_written):
            self._faulty |= {name: signature, name + COPY: signature}
        return verdict

    def _best_attempt(self, name: str) -> Verdict:
        was_used = self._session.is_used
        first = best = self._attempt(name, Terms(dict(self._faulty), deadline=self._deadline))
        for terms in self._second_chances(first, was_used) if first.failures else ():
            if self._session.may_keep_state:  # or it is as good as new, or a stop has replaced it
                self._session.close()
            if self._runs_into_a_helpers_loop(name, terms):
                continue
            other = self._attempt(name, terms)
            is_as_good = other.merit == best.merit and terms is first.terms  # and is clean
            if not other.failures or is_as_good or (other.merit > best.merit and not best.blocked):
                best = other
            if not best.failures:
                break
        return best

    def _second_chances(self, first: Verdict, was_used: bool) -> Iterator[Terms]:
        """The attempts that a failed function still gets, each as in a clean worker."""
        if first.name in self._suite.suite.assignment.values:
            return  # for an answer, that would be a second guess
        # An earlier call may have left the worker in a mess, or short of memory.
        if was_used and (first.was_stopped or self._session.may_keep_state):
            yield first.terms
        # The student may have made up for the fault of some helpers, or have others by that name.
        helpers = first.stood_in
        all_of_them = [tuple(helpers)] if helpers else []
        all_but_one = combinations(helpers, len(helpers) - 1) if len(helpers) > 1 else []
        just_one = combinations(helpers, 1) if len(helpers) > 2 else []
        for own in all_of_them if first.blocked else [*all_of_them, *all_but_one, *just_one]:
            stand_ins = {name: s for name, s in self._faulty.items() if name not in own}
            yield replace(first.terms, stand_ins=stand_ins)

    def _runs_into_a_helpers_loop(self, name: str, terms: Terms) -> bool:
        """Found out under the short limit, since that loop is not this function's fault."""
        own = self._faulty.keys() - terms.stand_ins.keys()
        if not any(self._session.is_stuck(helper.removesuffix(COPY)) for helper in own):
            return False
        runs = self._suite.run(name, self._session.attempt(replace(terms, share=SHORT_LIMIT)))
        is_stopped = any(run.was_stopped for run in runs)
        self._session.close()
        return is_stopped

    def _attempt(self, name: str, terms: Terms) -> Verdict:
        attempt = self._session.attempt(terms)
        runs = list(self._suite.run(name, attempt))
        stood_in = [helper for helper in terms.stand_ins if helper in attempt.stood_in]
        has_failed = not all(run.passed for run in runs)
        blocked = has_failed and bool(stood_in) and self._session.stand_in is None
        return Verdict(name, runs, terms, stood_in, blocked)
