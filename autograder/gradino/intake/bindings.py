"""What a file gives each name, found without running it."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum

from gradino.source import DEF_LINE, Broken, Statement, is_untouched, statements

_WRAPPERS = {"partial", "vectorize", "cache"}


class Effort(IntEnum):
    """How surely a statement is meant as the answer."""

    NONE = 0
    POSSIBLE = 1  # an import, or `mse = f(...)`, which is far more often a demo
    STUB = 2
    ALIAS = 3  # `predict = np.dot`
    WRITTEN = 4


class Bindings:
    def __init__(self, text: str) -> None:
        self._by_name: dict[str, list[Statement]] = defaultdict(list)
        for statement in _flatten(statements(text)):
            for name in _bound(statement):
                self._by_name[name].append(statement)

    def best(self, name: str, is_value: bool) -> tuple[Effort, Statement | None]:
        """The last of the statements that try hardest to answer `name`."""
        tries = [(self._effort(s, is_value), s) for s in reversed(self._by_name.get(name, []))]
        return max(tries, key=lambda pair: pair[0], default=(Effort.NONE, None))

    def _effort(self, statement: Statement, is_value: bool) -> Effort:
        match statement:
            case ast.Import():
                return Effort.NONE
            case ast.ImportFrom():
                return Effort.POSSIBLE
            case Broken(text=text) if not (is_value or DEF_LINE.search(text) or "lambda" in text):
                return Effort.POSSIBLE
            case _ if is_untouched(statement):
                return Effort.STUB
            case ast.Assign(value=ast.Lambda()) | ast.AnnAssign(value=ast.Lambda()):
                return Effort.WRITTEN
            case ast.Assign(value=value) | ast.AnnAssign(value=value) if not is_value:
                return Effort.ALIAS if self._is_function(value) else Effort.POSSIBLE
        return Effort.WRITTEN

    def _is_function(self, value: ast.expr | None) -> bool:
        """Whether an assigned value is a function, as opposed to what a demo computed."""
        match value:
            case ast.Name(id=name):
                found = self._by_name.get(name, [])
                written = [s for s in found if not is_untouched(s)]
                return not found or any(
                    not _is_assignment(s) or _holds_function(s) for s in written
                )
            case ast.Attribute(value=owner):
                while isinstance(owner, ast.Attribute):
                    owner = owner.value
                return self._is_function(owner)
            case ast.Call(func=ast.Name(id=maker) | ast.Attribute(attr=maker)):
                return maker in _WRAPPERS or any(map(_holds_function, self._by_name.get(maker, [])))
            case ast.Tuple(elts=items):
                return any(self._is_function(i) or isinstance(i, ast.Lambda) for i in items)
        return False

    def imported(self, name: str) -> Iterator[tuple[str, str]]:
        """Each (module, name there) from which `name` may come, the likeliest first."""
        for statement in reversed([*self._by_name.get("*", []), *self._by_name.get(name, [])]):
            if isinstance(statement, ast.ImportFrom) and statement.module:
                for alias in statement.names:
                    if (alias.asname or alias.name) in (name, "*"):
                        yield statement.module, name if alias.name == "*" else alias.name

    def offers_more_than(self, stubs: Collection[str]) -> bool:
        """Whether importing the file gives helpers of its own, or `stubs` from another file."""
        return any(any(self.imported(name)) for name in stubs) or any(
            name not in stubs and not isinstance(found[-1], ast.Import | ast.ImportFrom)
            for name, found in self._by_name.items()
        )

    def fingerprint(self, statement: Statement, required: Collection[str]) -> frozenset[str]:
        """Equal for two answers that differ only in layout, comments and docstrings.

        It covers the helpers, constants and imports that the answer uses from its file.
        """
        parts, seen, pending = set(), set(required), [statement]
        while pending:
            current = pending.pop()
            parts.add(_outline(current))
            for name in _global_names(current) - seen:
                seen.add(name)
                pending += self._by_name.get(name, [])[-1:]
        return frozenset(parts)


def outline(text: str) -> list[str]:
    """Equal for two files that differ only in layout, comments and docstrings."""
    return [part for part in map(_outline, statements(text)) if part]


def _flatten(body: Iterable[Statement]) -> Iterator[Statement]:
    """The statements that importing the file may run, those in `if` and `try` included."""
    pending = list(body)[::-1]
    while pending:
        match statement := pending.pop():
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                pending += statement.orelse[::-1]
            case ast.If():
                pending += [*statement.body, *statement.orelse][::-1]
            case ast.With():
                pending += statement.body[::-1]
            case ast.Try():
                handlers = [line for handler in statement.handlers for line in handler.body]
                pending += [*handlers, *statement.body, *statement.orelse][::-1]
            case _:
                yield statement


def _bound(statement: Statement) -> list[str]:
    match statement:
        case Broken():
            return statement.names
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [statement.name]
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return [alias.asname or alias.name.partition(".")[0] for alias in names]
        case ast.Assign() | ast.AnnAssign(value=ast.expr()):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            nodes = [node for target in targets for node in ast.walk(target)]
            return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return []


def _is_assignment(statement: Statement) -> bool:
    return isinstance(statement, ast.Assign | ast.AnnAssign)


def _holds_function(statement: Statement) -> bool:
    inside = [] if isinstance(statement, Broken) else list(ast.walk(statement))[1:]
    return any(isinstance(node, ast.Lambda | ast.FunctionDef) for node in inside)


def _global_names(statement: Statement) -> set[str]:
    if isinstance(statement, Broken):
        return set()
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return {node.id for node in names} - local


def _outline(statement: Statement) -> str:
    if isinstance(statement, Broken):
        return statement.text.strip()
    return " ".join(_tokens(statement))


def _tokens(root: ast.AST) -> Iterator[str]:
    """Like `ast.dump`, but without docstrings, and without recursion, which long sums exhaust."""
    pending: list[object] = [root]
    while pending:
        match node := pending.pop():
            case ast.Expr(value=ast.Constant()):
                pass
            case ast.AST():
                yield type(node).__name__
                pending += [value for _, value in ast.iter_fields(node)]
            case list():
                yield "["
                pending += [..., *node]
            case int():
                yield hex(node)  # `repr` refuses a very long integer
            case _:
                yield repr(node)
