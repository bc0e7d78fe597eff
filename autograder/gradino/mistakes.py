"""What an assignment's `mistakes.py` imports, to list the mistakes that it can name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

__all__ = ["mistake"]

Code = TypeVar("Code", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mistake:
    id: str
    function: str
    code: Callable[..., Any]
    part: int | None
    when: Callable[[Any], object] | None
    defined_as: str = ""  # its name in `mistakes.py`


def mistake(
    id: str, function: str, *, part: int | None = None, when: Callable[[Any], object] | None = None
) -> Callable[[Code], Code]:
    """Mark a wrong implementation of `function`. A student whose outputs match it gets its `id`.

    `part` matches only that item of a returned pair. Where outputs cannot match, `when(student)`
    calls the student's code and says whether it has this mistake.
    """

    def mark(code: Code) -> Code:
        marks = [*vars(code).get("_mistakes", []), Mistake(id, function, code, part, when)]
        code._mistakes = marks  # type: ignore[attr-defined]
        return code

    return mark
