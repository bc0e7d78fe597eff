"""What intake hands to the judge."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Status = Literal["graded", "unreadable", "needs_review", "missing", "grader_error"]


@dataclass(frozen=True)
class Program:
    """A student's code, arranged for a worker."""

    # Python text by the file name that the student knows; a notebook is one text.
    files: dict[str, str] = field(default_factory=dict)
    # The file behind each name that can be imported. Several names may share a file.
    modules: dict[str, str] = field(default_factory=dict)
    # The file that counts for each function or value. One that no file defines has no entry.
    homes: dict[str, str] = field(default_factory=dict)
    # The names whose home still holds only the stub.
    untouched: list[str] = field(default_factory=list)

    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(vars(self), sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Submission:
    student: str
    name: str = ""
    program: Program = field(default_factory=Program)
    # Set when there is nothing to grade, or it is unclear what; `notes` then gives the cause.
    problem: Literal["unreadable", "needs_review"] | None = None
    # What was assumed, in the student's language.
    notes: list[str] = field(default_factory=list)
    submitted_at: datetime | None = None
    # What else the download says: `lms`, `folder` (Moodle's), `email`, `late` (Canvas's mark).
    origin: dict[str, str] = field(default_factory=dict)
