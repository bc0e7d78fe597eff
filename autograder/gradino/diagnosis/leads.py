"""What the first edits show when none of them makes the function right."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gradino.diagnosis.matching import agree
from gradino.diagnosis.naming import read_reply
from gradino.diagnosis.nearness import RIGHT_SHAPE, nearness
from gradino.diagnosis.probes import Probe, Variant
from gradino.diagnosis.remainder import MOST, Remainder, in_a_corner, in_the_catalogue
from gradino.diagnosis.trials import Failure, Trials
from gradino.diagnosis.versions import Change, Version
from gradino.worker.outcomes import Raised, Returned

# Only an edit that respells or completes the code shows a mistake that was there before. One that
# drops, moves or redirects some may be its cause: without its shuffle, any split is not shuffled.
_RESPELLING = {"spelling", "module", "import", "hidden", "brackets", "parentheses", "argument"}
_RESPELLING |= {"return", "no_return", "unused"}
# These change what code means, unless it could not run: `X + w` is not `X * w` misspelt.
_REWORDING = {"operator", "sign", "comparison", "constant"}
_COMPLETING = {"missing", "factor", "shape", "axis", "type", "range", "off_by_one"}
_ABOUT_SIZES = re.compile(r"boolean|broadcast|shape|dimension")
_TELLTALE = 1.5  # an edit that costs less undoes a habit, and is worth following on that alone
_NATURAL = 4.7  # an edit that costs more is an odd one
_LOOKALIKES_TRIED = 8


@dataclass
class Round:
    """What came of trying each edit of one version of the function."""

    failure: Failure
    reply: bytes  # of that version, to the call that failed
    others: list[tuple[Version, bytes]] = field(default_factory=list)  # they do not mend it
    mending: list[tuple[Version, list[bytes]]] = field(default_factory=list)  # but fail another


class Leads:
    """Of edits that behave alike, the cheapest stands for all. `share` is of the points so far."""

    def __init__(
        self, trials: Trials, round: Round, probe: Probe, variants: list[Variant], share: float
    ) -> None:
        self._trials, self._round, self._probe, self._share = trials, round, probe, share
        mending = {tuple(replies): version for version, replies in reversed(round.mending)}
        self._agreements = {v: self._count_right([*replies]) for replies, v in mending.items()}
        self._others = {reply: version for version, reply in reversed(round.others)}
        self._outcomes = {reply: read_reply(reply) for reply in self._others}
        self._before = read_reply(round.reply)
        self._start = nearness(self._before, probe.expected, self._before)
        self._to_known_mistakes = {
            version: left
            for version in self._lookalikes(variants)[:_LOOKALIKES_TRIED]
            if (left := in_the_catalogue(trials, version.swaps, variants, share))
        }

    def first_of_two(self) -> tuple[Version, Remainder] | None:
        """An edit that mends one of the function's faults."""
        if len({left.mistakes for left in self._to_known_mistakes.values()}) == 1:
            return next(iter(self._to_known_mistakes.items()))
        enough = MOST * len(self._trials.probes)
        natural = {v: n for v, n in self._agreements.items() if v.change.edit.cost <= _NATURAL}
        for version in _best({v: n for v, n in natural.items() if n >= enough})[:1]:
            if left := in_a_corner(self._trials, version.swaps, self._share):
                return version, left
        return None

    def furthest(self) -> Iterator[Version]:
        """The edits to go on from, the most promising first."""
        right = self._count_right(self._trials.replies([[]], self._trials.probes)[0])
        mended = _best({v: count for v, count in self._agreements.items() if count >= right})
        scores = {
            version: nearness(self._outcomes[reply], self._probe.expected, self._before)
            for reply, version in self._others.items()
        }
        nearer = _best({v: score for v, score in scores.items() if score > self._start})
        level = _best({v: s for v, s in scores.items() if s == self._start >= RIGHT_SHAPE})
        known = [*self._to_known_mistakes][:1]
        # An odd edit that mends one call has mostly done so by chance.
        likely = [version for version in mended if version.change.edit.cost <= _NATURAL]
        least = min(self._start + 0.01, RIGHT_SHAPE)
        sure = _best(
            {v: s for v, s in scores.items() if v.change.edit.cost < _TELLTALE and s >= least}
        )
        yield from dict.fromkeys(
            [*known, *sure[:1], *likely[:3], *nearer[:3], *mended, *nearer, *level]
        )

    def _count_right(self, replies: list[bytes]) -> int:
        return sum(map(self._trials.agrees, self._trials.probes, replies))

    def _lookalikes(self, variants: list[Variant]) -> list[Version]:
        """The edits after which the call that failed ends as with some known mistake."""
        probe, probes = self._probe, self._trials.probes
        if probe not in probes or not variants:
            return []
        at = probes.index(probe)
        theirs = {(id(v.outcomes[at]), v.part): (v.outcomes[at], v.part) for v in variants}
        wrong = [
            (outcome, part)
            for outcome, part in theirs.values()
            if isinstance(outcome, Returned) and not agree(outcome, probe.expected, probe, None)
        ]
        plain = {r: v for v, r in reversed(self._round.others) if self._keeps_the_method(v)}
        alike = [
            version
            for reply, version in plain.items()
            if isinstance(own := self._outcomes[reply], Returned)
            and any(agree(own, outcome, probe, part) for outcome, part in wrong)
        ]
        mending = {
            tuple(r): v for v, r in reversed(self._round.mending) if self._keeps_the_method(v)
        }
        return _best(dict.fromkeys([*alike, *mending.values()], 0))

    def _keeps_the_method(self, version: Version) -> bool:
        edit = version.change.edit
        if edit.kind == "variable":  # only in place of one that does not exist
            return edit.cost <= 2 and getattr(self._before, "kind", "") == "NameError"
        if edit.kind not in _RESPELLING and self._resizes_a_mask(version.change):
            return False
        if edit.reduces and self._start >= RIGHT_SHAPE:  # then no sum was missing
            return False
        if edit.kind in _REWORDING:
            return edit.cost < (_NATURAL if isinstance(self._before, Raised) else _TELLTALE)
        return edit.cost <= _NATURAL and edit.kind in _RESPELLING | _COMPLETING

    def _resizes_a_mask(self, change: Change) -> bool:
        """An edit to a comparison makes sizes fit only by choosing other entries, such as all."""
        is_about_sizes = _ABOUT_SIZES.search(getattr(self._before, "message", ""))
        return bool(is_about_sizes) and change.edit.at in change.function.in_comparisons


def _best(scores: dict[Version, int] | dict[Version, float]) -> list[Version]:
    return sorted(scores, key=lambda version: (-scores[version], version.change.edit.cost))
