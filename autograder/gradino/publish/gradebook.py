"""The class as it stands: the stored results, with the TA's current decisions applied."""

from dataclasses import dataclass
from pathlib import Path

from gradino.publish.grade import Grade
from gradino.publish.record import Record
from gradino.result import Result


@dataclass(frozen=True)
class Gradebook:
    out: Path
    record: Record
    grades: list[Grade]
    warnings: list[str]

    @property
    def totals(self) -> list[float]:
        return [total for grade in self.grades if (total := grade.total) is not None]


def read_gradebook(out: Path) -> Gradebook:
    results = map(Result.load, sorted((out / "results").glob("[!.]*.json")))
    return Gradebook(out, Record.load(out), [Grade(r, r.name) for r in results], [])
