"""What is private in a course, as pieces of code that nobody writes twice by chance."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gradino.course import SEED_FILE, Course
from gradino.files import files_under, read_text
from gradino.release.leaks.reading import tokens, uncommented
from gradino.source import Broken, defined_name, is_untouched, statements

# How many different tokens make a piece more than a common idiom.
WHOLE_ANSWER = 8
WHOLE_HELPER = 12
FRAGMENT = 18
# One short answer such as `q1 = "b"` may show the format; this many are the key.
ANSWER_KEY = 3
SHORTEST_SEED = 8

_MARKER = re.compile(r"#\s*(BEGIN|END)\s+SOLUTION\b", re.IGNORECASE)
_BLOCK = re.compile(r"#\s*BEGIN\s+SOLUTION\b(.*?)(?:#\s*END\s+SOLUTION\b|\Z)", re.I | re.DOTALL)
_IMPORT_LINE = re.compile(r"^\s*(?:from\s+\S+\s+)?import\s.*", re.MULTILINE)
_IMPORTS_REFERENCE = re.compile(
    r"""(?:^|[;:>#"'`])[ \t]*import[ \t]+(?:[\w., \t]+,[ \t]*)?reference(?:\.\w+)*
            [ \t]*(?:$|[,;#"'`]|as\b)
        | \bfrom\s+reference(?:\.\w+)*\s+import\b
        | (?:import_module|__import__|importorskip)\(\s*\\?["']reference\b""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Secret:
    what: str
    pieces: frozenset[str]
    enough: int = 1
    inside: str = ""  # a short piece counts only in a function of this name

    def is_in(self, code: str) -> bool:
        if self.inside:
            bodies = code.split(" def")[1:]
            code = "\n".join(f"{body} " for body in bodies if body.startswith(f" {self.inside} "))
        return sum(piece in code for piece in self.pieces) >= self.enough


class Secrets:
    """Those of every assignment, since one homework must not give away another."""

    def __init__(self, course: Course) -> None:
        def texts(folder: Path) -> dict[str, str]:
            paths = files_under(folder)
            return {path.relative_to(course.root).as_posix(): read_text(path) for path in paths}

        solutions, reference = texts(course.root / "solutions"), texts(course.reference)
        hidden = texts(course.root / "tests" / "hidden")
        self._seeds = {n: _squeezed(t) for n, t in hidden.items() if n.endswith(f"/{SEED_FILE}")}
        models = {n: t for n, t in solutions.items() if n.endswith(".py") and _BLOCK.search(t)}
        self._answers = {f.name for text in models.values() for f in _answered(text)}
        self._given = {name: _code(_BLOCK.sub("", text)) for name, text in models.items()}
        self._secrets = [s for name, text in models.items() for s in self._model(name, text)]
        for name, text in (solutions | reference | hidden).items():
            self._secrets += _pieces(f"a copy of {name}", [text], FRAGMENT)
            if name.endswith(".py") and name not in models:
                self._secrets += (_suite if name in hidden else self._module)(name, text)
        names = sorted({f.name for text in reference.values() for f in _functions(text)})
        self._calls = [f" reference . {name} " for name in names]

    def find(self, readings: Iterable[str]) -> str | None:
        """What these readings of one file give away, if anything."""
        for text in sorted(readings):
            if _MARKER.search(text):
                return "the marker of a solution block"
            squeezed = _squeezed(text)
            for name, seed in self._seeds.items():
                if seed and (seed in squeezed if len(seed) >= SHORTEST_SEED else seed == squeezed):
                    return f"the seed in {name}"
            code = _code(text) + "\n" + _code(uncommented(text))
            for secret in self._secrets:
                if secret.is_in(code):
                    return secret.what
            if _IMPORTS_REFERENCE.search(text) or any(call in code for call in self._calls):
                return "an import or a call of the reference"
        return None

    def _model(self, name: str, text: str) -> Iterator[Secret]:
        what, functions, values = f"code from a solution block of {name}", _functions(text), set()
        for block in _BLOCK.finditer(text):
            lines = _IMPORT_LINE.sub("", block[1].partition("\n")[2])
            line = text.count("\n", 0, block.start(1)) + 2
            around = [f for f in functions if f.lineno < line <= (f.end_lineno or 0)]
            yield from _body(what, lines, WHOLE_ANSWER)
            if around:
                yield from _anchored(what, lines, around[0].name, self._given[name])
                continue
            values |= {_code(ast.unparse(s)) for s in _valid(lines) if _is_value(s)}
            for helper in _functions(lines):
                yield from _body(what, _body_text(helper), WHOLE_ANSWER)
        if len(values) > 1:
            yield Secret(f"the answers in {name}", frozenset(values), min(len(values), ANSWER_KEY))

    def _module(self, name: str, text: str) -> Iterator[Secret]:
        """The reference, a style or the mistakes. They may repeat code that a stub gives."""
        given = "\n".join(self._given.values())
        for function in _functions(text):
            what, body = f"the code of {function.name} in {name}", _body_text(function)
            yield from _heading(what, function)
            if function.name in self._answers:
                yield from _body(what, body, WHOLE_ANSWER)
                yield from _anchored(what, body, function.name, given)
            else:
                yield from _body(what, body, WHOLE_HELPER, given)


def _suite(name: str, text: str) -> Iterator[Secret]:
    """Only a whole test counts, since public tests rightly share lines and helpers with it."""
    for function in _functions(text):
        if function.name.startswith("test"):
            what = f"the hidden test {function.name} of {name}"
            yield from _heading(what, function)
            yield from _pieces(what, [_body_text(function)], FRAGMENT)
            if any(argument.arg == "rng" for argument in function.args.args):
                yield from _anchored(what, _body_text(function), function.name)


def _heading(what: str, function: ast.FunctionDef) -> Iterator[Secret]:
    """`@points` and `@mistake` mark a function as private, however short it is."""
    lines = [f"@{ast.unparse(decorator)}" for decorator in function.decorator_list]
    if any(line.startswith(("@points", "@mistake")) for line in lines):
        yield from _pieces(what, ["\n".join([*lines, f"def {function.name}"])], 1)


def _body(what: str, text: str, whole: int, given: str = "") -> Iterator[Secret]:
    """All of a body, and each shortest run of its lines that is telling by itself."""
    yield from _pieces(what, [text], whole, given)
    lines, runs = text.split("\n"), []
    words = [set(tokens(line)) for line in lines]
    for first in range(len(lines)):
        seen: set[str] = set()
        for last in range(first, len(lines)):
            seen |= words[last]
            if len(seen) >= FRAGMENT:
                runs.append("\n".join(lines[first : last + 1]))
                break
    yield from _pieces(what, runs, FRAGMENT, given)


def _anchored(what: str, text: str, function: str, given: str = "") -> Iterator[Secret]:
    """`return X @ w` is nothing special, except under `def predict`."""
    secret = Secret(what, frozenset([_code(text)]), inside=function)
    if tokens(text) and not secret.is_in(given):
        yield secret


def _pieces(what: str, texts: list[str], least: int, given: str = "") -> Iterator[Secret]:
    codes = [code for code in map(_code, texts) if len(set(code.split())) >= least]
    if pieces := frozenset(code for code in codes if code not in given):
        yield Secret(what, pieces)


def _code(text: str) -> str:
    return f" {' '.join(tokens(text))} "


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())


def _valid(text: str) -> list[ast.stmt]:
    return [statement for statement in statements(text) if not isinstance(statement, Broken)]


def _is_value(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign | ast.AnnAssign) and bool(defined_name(statement))


def _functions(text: str) -> list[ast.FunctionDef]:
    nodes = (node for statement in _valid(text) for node in ast.walk(statement))
    return [n for n in nodes if isinstance(n, ast.FunctionDef) and not is_untouched(n)]


def _answered(model: str) -> list[ast.FunctionDef]:
    """The functions that students write: those that the stub leaves empty."""
    given = {function.name for function in _functions(_BLOCK.sub("pass", model))}
    return [function for function in _functions(model) if function.name not in given]


def _body_text(function: ast.FunctionDef) -> str:
    return "\n".join(ast.unparse(s) for s in function.body if not is_untouched(s) or _is_value(s))
