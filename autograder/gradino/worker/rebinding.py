"""Undoing a demo's `residual = residual(...)` or `sum = 0`, where functions need the old value."""

import ast
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from gradino.source import Statement


def is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def put_back(earlier: dict[str, Any], namespace: dict[str, Any], file: Iterable[Statement]) -> None:
    """Restore each name that a function uses in a way that only its `earlier` value allows."""
    lost = {name for name in earlier if not is_code(namespace.get(name))}
    for statement in file if lost else ():
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            for node in ast.walk(statement):
                match node:
                    case ast.Call(ast.Name(name)) if name in lost and callable(earlier[name]):
                        namespace[name] = earlier[name]
                    case ast.Attribute(ast.Name(name), attribute) if name in lost:
                        old, new = earlier[name], namespace.get(name)
                        if hasattr(old, attribute) and not hasattr(new, attribute):
                            namespace[name] = old
