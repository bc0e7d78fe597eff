"""A student's file as top-level statements, so that one broken statement spoils no other."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

# A notebook becomes one text, in which this line and the cell's number start each code cell.
CELL_MARK = "# %% cell "

_STARTS_STATEMENT = re.compile(rf"{CELL_MARK}|(?!(else|elif|except|finally)\b)[^\s#)\]}}]")
_DEFINES = re.compile(r"^\s*(?:async\s+)?(?:def|class)\s+(\w+)|^(\w+)\s*(?::[^=\n]+)?=(?!=)")
DEF_LINE = re.compile(r"^[ \t]*(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_OPENS = re.compile(r"\s*(def|class|import|from)\s")
_MAGIC = re.compile(r"(\s*)(?:%time\s+(?!-)(.*)|[%!?].*|\w+\s*=\s*[%!].*|[\w.]+\?\??\s*)$")
_INVISIBLE = {0xA0: " ", 0x200B: None, 0xFEFF: None, 0: None, 0x1A: None}
_LOOKAHEAD = 60
_SLIPS = 20  # of indentation that are sorted out in one file; each costs another parse
_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Broken:
    """Lines that Python cannot read. `name` is what they were meant to define."""

    lineno: int
    error: str
    name: str | None
    text: str

    @property
    def names(self) -> list[str]:
        """Its name, and those of the functions that it has swallowed."""
        return [*filter(None, [self.name]), *DEF_LINE.findall(self.text)]


Statement = ast.stmt | Broken


def statements(text: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        try:
            found: list[Statement] = [*ast.parse(text).body]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            found = [*_salvage(text.translate(_INVISIBLE).split("\n"))]
    whole = [_unless_cut_short(found, index, text) for index in range(len(found))]
    return [*_guarded_definitions(found), *whole]


def _guarded_definitions(found: list[Statement]) -> Iterator[ast.stmt]:
    """Answers written under `if __name__ == "__main__":`. They come first, and so count least."""
    for statement in found:
        match statement:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), body):
                if any(isinstance(inner, ast.FunctionDef | ast.ClassDef) for inner in body):
                    yield from (inner for inner in body if isinstance(inner, _DEFINITIONS))


def _is_finished(function: ast.FunctionDef) -> bool:
    return isinstance(function.body[-1], ast.Return | ast.Raise)


def _unless_cut_short(found: list[Statement], index: int, text: str) -> Statement:
    """A function is broken if a line at the margin parts it from its `return`."""
    function = found[index]
    if not isinstance(function, ast.FunctionDef) or _is_finished(function):
        return function
    if any(isinstance(node, ast.Return) and node.value for node in ast.walk(function)):
        return function
    for later in found[index + 1 : index + _LOOKAHEAD]:
        if isinstance(later, ast.Return):
            lines = text.split("\n")[function.lineno - 1 : later.lineno]
            error = "this line is not indented, so the function ends without its 'return'"
            return Broken(found[index + 1].lineno, error, function.name, "\n".join(lines))
        if isinstance(later, ast.FunctionDef | ast.ClassDef | Broken):
            break
    return function


def _salvage(lines: list[str]) -> Iterator[Statement]:
    starts = [i for i, line in enumerate(lines) if i == 0 or _STARTS_STATEMENT.match(line)]
    starts.append(len(lines))
    index = mended = 0
    while index < len(starts) - 1:
        # A string, a bracket or a decorator may continue at the left margin: try longer pieces.
        failure = None
        for end in range(index + 1, min(index + _LOOKAHEAD, len(starts))):
            piece = _parse(lines[starts[index] : starts[end]], starts[index])
            if isinstance(piece, list):
                yield from piece
                index = end
                break
            failure = failure or piece
        else:
            assert failure is not None
            start, at = starts[index], failure.lineno - 1
            if mended == _SLIPS or not _starts_anew(lines, start, at, failure.error):
                yield failure
                index += 1
                continue
            mended += 1
            if not lines[at].lstrip().startswith("def "):  # which stays broken, but on its own
                lines[at] = lines[at].lstrip()
            if at > start:
                starts.insert(index + 1, at)


def _starts_anew(lines: list[str], start: int, at: int, error: str) -> bool:
    """Whether a line is indented by accident, and is no part of the statement above it."""
    if "indent" not in error or "expected an" in error or not lines[at][:1].isspace():
        return False
    match _parse(lines[start:at], start):
        case []:
            return at > start or not lines[at].lstrip().startswith("def ")
        case Broken() | [*_, ast.ClassDef()]:
            return False
        case [*_, ast.FunctionDef() as function]:
            signs = [error.startswith("unindent"), _is_finished(function), _OPENS.match(lines[at])]
            return sum(map(bool, signs)) >= 2
    return True


def _parse(lines: list[str], offset: int) -> list[ast.stmt] | Broken:
    """Parse the lines, passing over each notebook magic that Python trips on."""
    text = "\n".join(lines)
    for attempt in count():
        try:
            return ast.increment_lineno(ast.parse("\n".join(lines)), offset).body
        except SyntaxError as error:
            at, message = min(error.lineno or 1, len(lines)), error.msg
        except (ValueError, RecursionError, MemoryError) as error:
            at, message = 1, str(error)
        magic = _MAGIC.match(lines[at - 1])
        if not magic or attempt > _LOOKAHEAD:
            break
        lines[at - 1] = magic[1] + (magic[2] or "pass")
    defines = _DEFINES.match(text)
    name = (defines[1] or defines[2]) if defines else None
    # Python's own line numbers count from the start of this piece.
    message = re.sub(r"line (\d+)", lambda n: f"line {int(n[1]) + offset}", message)
    return Broken(at + offset, message, name, text)


def defined_name(statement: Statement) -> str | None:
    """The one name that a `def`, a `class` or a plain assignment gives."""
    match statement:
        case Broken(name=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def is_untouched(statement: Statement) -> bool:
    """Whether this is still a stub: it says nothing but "not written yet"."""
    match statement:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            return all(map(is_untouched, body))
        case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return isinstance(statement, ast.Pass) or (
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    )
