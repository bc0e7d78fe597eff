"""What a worker needs in order to load a program. It is worked out without running any of it."""

import __future__

import ast
import copy
import functools
import marshal
import warnings
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from gradino.assignment import Assignment
from gradino.definitions import Definitions, can_take, flatten, on_import, parameters_of
from gradino.edition import required_arguments
from gradino.needs import is_constant
from gradino.scopes import bound, uses
from gradino.source import IMPORTS, Broken, Statement, defined_name
from gradino.starter import starter_code
from gradino.statements import needed_in
from gradino.stubs import StarterCode
from gradino.submission import Program
from gradino.worker.steps import Plan, Script, Step

_DEFINITION = IMPORTS | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | Broken


class Running(NamedTuple):
    """The part of a program that a worker runs."""

    program: Program
    bodies: dict[str, list[Statement]]  # by file
    libraries: set[str]  # the packages that it may use


def what_runs(program: Program, assignment: Assignment) -> Running:
    bodies = {file: on_import(text, program.homes) for file, text in program.files.items()}
    everything = [statement for body in bodies.values() for statement in body]
    unsure = {s for s in everything if not (_is_always_run(s) or _does_nothing(s))}
    if unsure:
        unsure.difference_update(needed_in(program, assignment.names))
    running = [s for s in everything if s not in unsure and not _does_nothing(s)]
    libraries = _libraries(running, program, assignment)
    is_run = {s for s in running if not _imports_only(s, {*assignment.packages} - libraries)}
    kept = {file: [s for s in body if s in is_run] for file, body in bodies.items()}
    return Running(program, kept, libraries)


def plan_for(running: Running, assignment: Assignment) -> Plan:
    program, bodies, libraries = running
    scripts, starter = {}, starter_code(assignment)
    for file, kept in bodies.items():
        answers = [name for name, home in program.homes.items() if home == file]
        shadows = _shadows(kept, answers, assignment, starter)
        with warnings.catch_warnings(action="ignore"):  # of Python's compiler, about odd code
            steps = [
                step._replace(shadows=shadows[statement]) if statement in shadows else step
                for statement in kept
                for step in _steps(statement, file, starter)
            ]
        scripts[file] = Script(steps, _relied_on(kept)).to_bytes()
    return Plan(
        files=program.files,
        scripts=scripts,
        modules=program.modules,
        homes=program.homes,
        exercises={e.name: set(e.functions) for e in assignment.exercises},
        functions=[name for e in assignment.exercises for name in e.functions],
        values=[name for e in assignment.exercises for name in e.values],
        packages=assignment.packages,
        libraries=sorted(libraries),
    )


def _libraries(running: list[Statement], program: Program, assignment: Assignment) -> set[str]:
    """The allowed packages that the code may use. One that only a demo uses is slow to load."""
    text = "\n".join(program.files.values()).replace("pylab", "matplotlib")
    mentioned = {package for package in assignment.packages if package in text} - {"numpy"}
    parts = [part for statement in running for part in uses(statement)] if mentioned else []
    read = {"*", *(name for part in parts for name in part.reads)}
    read |= {attribute for part in parts for _, attribute in part.attributes}
    imports = [pair for part in parts for pair in part.imports]
    used = {path.partition(".")[0] for name, path in imports if name in read}
    used |= {path.partition(".")[0] for s in running for _, path in uses(s)[1].imports if mentioned}
    reads_any_name = not read.isdisjoint(["eval", "exec", "globals"])
    return {"numpy", *(mentioned if reads_any_name or "pylab" in used else mentioned & used)}


def _imports_only(statement: Statement, packages: set[str]) -> bool:
    paths = (
        [path for _, path in uses(statement)[0].imports] if isinstance(statement, IMPORTS) else []
    )
    return bool(paths) and all(path.partition(".")[0] in packages for path in paths)


def _is_always_run(statement: Statement) -> bool:
    """Imports, definitions and constants cost nothing, and an edited answer may come to use one."""
    if isinstance(statement, ast.Try | ast.If):
        inside = [inner for inner in flatten([statement]) if not _does_nothing(inner)]
        return any(isinstance(s, _DEFINITION) for s in inside) and all(map(_is_always_run, inside))
    if isinstance(statement, _DEFINITION):
        return True
    return parameters_of(statement) is not None or is_constant(statement)


def _does_nothing(statement: Statement) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return isinstance(statement, Broken) and not statement.names


def _shadows(
    body: list[Statement], answers: list[str], assignment: Assignment, starter: StarterCode
) -> dict[Statement, tuple[str, ...]]:
    """The statements that reuse a function's name for one with other parameters."""
    definitions = Definitions(body, starter)
    misfits: set[Statement] = set()
    for name, found in definitions.by_name.items():
        if len(found) > 1 and name in answers:
            arguments = required_arguments(assignment).get(name)
            answer = definitions.counting(name, arguments)
            misfits.update(s for s in found if s is not answer and not can_take(s, arguments))
        elif len(found) > 1 and name not in assignment.names:
            plain = [s for s in found if not getattr(s, "decorator_list", None)]
            counts = {s: len(taken.args) for s in plain if (taken := parameters_of(s))}
            if len(set(counts.values())) > 1:
                misfits.update(s for s in counts if not isinstance(s, ast.ClassDef))
    return {
        statement: tuple(name for s in flatten([statement]) if s in misfits for name in bound(s))
        for statement in (body if misfits else ())
    }


def _relied_on(body: list[Statement]) -> dict[str, set[str]]:
    """What the functions do with each name that `sum = 0` or `time = [...]` may take from them."""
    assigned = {name for s in body if not isinstance(s, _DEFINITION) for name in bound(s)}
    relied_on: dict[str, set[str]] = defaultdict(set)
    for statement in body if assigned else ():
        later = uses(statement)[1]
        for name, attribute in later.attributes | {(name, "__call__") for name in later.calls}:
            if name in assigned and name in later.reads:
                relied_on[name].add(attribute)
    return dict(relied_on)


@functools.lru_cache(maxsize=512)
def _steps(statement: Statement, file: str, starter: StarterCode) -> list[Step]:
    name = defined_name(statement)
    if isinstance(statement, Broken):
        return [Step((statement.error, statement.lineno), statement.names, name, stub=name)]
    return [
        Step(
            _compiled(part, file),
            bound(part),
            function=name if isinstance(part, ast.FunctionDef) else None,
            stub=name if starter.is_untouched(part) else None,
            may_hang=not _only_defines(part),
        )
        for part in _one_import_each(statement)
    ]


def _compiled(statement: ast.stmt, file: str) -> CodeType | tuple[str, int]:
    flags = __future__.annotations.compiler_flag
    try:
        module = ast.Module([statement], [])
        code: CodeType = compile(module, file, "exec", flags, dont_inherit=True, optimize=0)
        marshal.dumps(code)  # which refuses one that is nested too deeply
        return code
    except SyntaxError as error:
        return error.msg, error.lineno or statement.lineno
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error), statement.lineno


def _one_import_each(statement: ast.stmt) -> Iterator[ast.stmt]:
    """`import a, b` is split, so that `b` survives an `a` that the assignment does not allow."""
    # Those in a `try` run twice, which does no harm.
    for part in statement.body if isinstance(statement, ast.Try) else [statement]:
        if isinstance(part, IMPORTS):
            for alias in part.names:
                single = copy.copy(part)
                single.names = [alias]
                yield single
    if not isinstance(statement, IMPORTS):
        yield statement


def _only_defines(statement: ast.stmt) -> bool:
    """Whether the statement runs no code of the student's. An import announces itself."""
    match statement:
        case ast.FunctionDef(decorator_list=[], args=args):
            return all(isinstance(d, ast.Constant) for d in [*args.defaults, *args.kw_defaults])
        case ast.Assign(targets=[ast.Name()], value=value):
            return isinstance(value, ast.Constant)
    return isinstance(statement, IMPORTS)
