"""A notebook's code cells as one Python text."""

import ast
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from gradino.source import CELL_MARK, Broken, defined_name, statements

NOT_GRADED = "# gradino: not graded"
# What is left of a cell magic that wrote a module.
WRITES_MODULE = re.compile(r"^# %%(?:write)?file\s.*?(\w+)\.py\b", re.MULTILINE)

_LONGEST_OWN_CELL = 200
_CELL_MAGIC = re.compile(r"((?:[ \t]*(?:#.*)?\n)*)[ \t]*(%%\w.*)")
_PYTHON_MAGIC = re.compile(r"%%((time|timeit|capture|prun|python3?)\b|(write)?file\s.*\.py\b)")
_FIRST_CODE = re.compile(r"^([ \t]*)[^\s#]", re.MULTILINE)


def notebook_text(text: str, required: Collection[str]) -> str | None:
    """The code in `text`, or None if it is not a notebook."""
    try:
        cells = dict(_code_cells(json.loads(text, strict=False)))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    graded = {n: code for n, code in cells.items() if _is_graded(code, required)}
    used = set(re.findall(r"\w+", "\n".join(graded.values()))) - set(required)
    kept = {n: graded.get(n) or _needed_lines(code, used) for n, code in cells.items()}
    return "".join(f"{CELL_MARK}{n}\n{code.rstrip()}\n" for n, code in kept.items() if code.strip())


def _code_cells(notebook: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """Each code cell with its number among them. Format 3 has worksheets, and `input`."""
    sheets = notebook.get("worksheets") or [notebook]
    cells = [cell for sheet in sheets for cell in sheet["cells"] if isinstance(cell, dict)]
    for number, cell in enumerate((c for c in cells if c.get("cell_type", "code") == "code"), 1):
        source = "".join(cell.get("source") or cell.get("input") or "")
        # JSON can spell half a surrogate pair, which no file can hold.
        source = re.sub("\r\n?", "\n", source.encode(errors="replace").decode())
        yield number, _dedent(_without_cell_magic(source))


def _without_cell_magic(code: str) -> str:
    magic = _CELL_MAGIC.match(code)
    if not magic:
        return code
    # As a comment, the line keeps the numbers of those below it right.
    return f"{magic[1]}# {magic[2]}{code[magic.end() :]}" if _PYTHON_MAGIC.match(magic[2]) else ""


def _dedent(code: str) -> str:
    first = _FIRST_CODE.search(code)
    return re.sub(f"(?m)^{first[1]}", "", code) if first and first[1] else code


def _is_graded(code: str, required: Collection[str]) -> bool:
    # We write no cell that long, and parsing it has to wait for the check of the code's size.
    if not code.lstrip().startswith(NOT_GRADED) or code.count("\n") > _LONGEST_OWN_CELL:
        return True
    return any(defined_name(statement) in required for statement in statements(code))


def _needed_lines(code: str, used: set[str]) -> str:
    """Of a cell that is not graded, the imports, helpers and constants that the answers use."""
    lines = code.split("\n")
    kept = [""] * len(lines)
    for statement in statements(code):
        if not isinstance(statement, Broken) and not used.isdisjoint(_provided(statement)):
            first = min(n.lineno for n in [statement, *getattr(statement, "decorator_list", [])])
            kept[first - 1 : statement.end_lineno] = lines[first - 1 : statement.end_lineno]
    return "\n".join(kept)


def _provided(statement: ast.stmt) -> list[str | None]:
    match statement:
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return [alias.asname or alias.name.partition(".")[0] for alias in names]
        case ast.Assign(value=ast.Call()):
            return []
    return [defined_name(statement)]
