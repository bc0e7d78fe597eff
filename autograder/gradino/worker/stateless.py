"""Whether a program is so plain that no call of it can affect a later one.

Such a program does in a used worker what it would do in a clean one. In doubt the answer is no,
which costs only the start of a worker.
"""

import ast
import graphlib
from collections.abc import Iterable, Iterator

from gradino.source import IMPORTS, Broken, Statement
from gradino.worker.plan import Running

_NUMPY = {"numpy", "numpy.linalg", "numpy.typing"}
_LIBRARIES = {"__future__", "collections.abc", "math", "typing", *_NUMPY}
# What those and the built-ins offer that reaches settings, files, chance or leftover memory.
_WORDS = """
    breakpoint compile delattr eval exec getattr globals hash id input locals open setattr vars
    core ctypes ctypeslib dtypes f2py lib ma matlib polynomial random rec sctypeDict test testing
    errstate printoptions set_printoptions setbufsize seterr seterrcall typecodes sys
    dump fromfile fromregex genfromtxt load loadtxt memmap save savetxt savez savez_compressed
    tofile empty empty_like ndarray recarray
"""
_RISKY = {*_WORDS.split()}
_UNCHANGING = ast.Constant | ast.Name | ast.Attribute | ast.Tuple | ast.UnaryOp | ast.BinOp
# A worker evaluates no annotation.
_INERT = {"annotation", "returns", "ctx", "op", "ops"}


def is_stateless(running: Running) -> bool:
    program, bodies, _ = running
    imported: dict[str, set[str]] = {file: set() for file in bodies}
    for file, body in bodies.items():
        if not all(map(_only_binds, body)):
            return False
        for node in _nodes(body):
            if isinstance(node, ast.ImportFrom) and node.module in program.modules:
                imported[file].add(program.modules[node.module])
            elif _is_risky(node):
                return False
    try:  # or what a file gets from another depends on which of them is loaded first
        graphlib.TopologicalSorter(imported).prepare()
    except graphlib.CycleError:
        return False
    return True


def _only_binds(statement: Statement) -> bool:
    """Whether it gives a name to a module, a function or a constant, and to nothing that grows."""
    match statement:
        case ast.FunctionDef(decorator_list=[], args=given) | ast.Assign(value=ast.Lambda(given)):
            return all(map(_is_unchanging, filter(None, [*given.defaults, *given.kw_defaults])))
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, ast.expr() as value):
            return _is_unchanging(value)
    return isinstance(statement, IMPORTS)


def _is_unchanging(value: ast.expr) -> bool:
    return all(isinstance(node, _UNCHANGING) for node in _nodes([value]))


def _is_risky(node: ast.AST) -> bool:
    match node:
        case ast.Name(word) | ast.alias(word):
            return word in _RISKY or word.startswith("__")
        case ast.Attribute(_, word, ast.Load()):
            return word in _RISKY or word.startswith("_")
        case ast.Import(aliases):
            return not _LIBRARIES.issuperset(alias.name for alias in aliases)
        case ast.ImportFrom(module):
            return module not in _LIBRARIES
        case ast.keyword("where"):  # the other entries are whatever the memory held
            return True
    return isinstance(node, (ast.Attribute, ast.Global))  # an attribute that is set or deleted


def _nodes(roots: Iterable[ast.AST | Broken]) -> Iterator[ast.AST]:
    pending: list[object] = [*roots]
    while pending:
        if isinstance(node := pending.pop(), ast.AST):
            yield node
            pending += [getattr(node, field) for field in node._fields if field not in _INERT]
        elif type(node) is list:
            pending += node
