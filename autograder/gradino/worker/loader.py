"""Running a student's files one step at a time, so that a step that fails spoils no other."""

import builtins
import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

from gradino.worker.imports import Imports
from gradino.worker.protocol import COPY, OUT_OF_MEMORY, Setup
from gradino.worker.steps import Script, Step
from gradino.worker.surroundings import Surroundings

Wrap = Callable[[str, Callable[..., Any]], Callable[..., Any]]
# Announced for loading that is no statement of the student's, and so cannot be skipped.
_NO_STEP = -1


class Unreadable(SyntaxError):
    """Raised in place of a function that has a syntax error."""


class Loader:
    """`announce` is told of all loading, to keep it off a call's clock. `wrap` sees functions."""

    def __init__(
        self,
        setup: Setup,
        surroundings: Surroundings,
        announce: Callable[[tuple[str, int] | None], None],
        wrap: Wrap,
    ) -> None:
        self._setup, self._surroundings = setup, surroundings
        self._plan, self._announce, self._wrap = setup["plan"], announce, wrap
        surroundings.own_files = self._plan["files"]
        self._folder = os.getcwd() + os.sep  # noqa: PTH109
        self._modules: dict[str, ModuleType] = {}
        self._kept: dict[tuple[str, str], Any] = {}
        # By id, since a student's object may hash or compare in any way.
        self._wrappers: dict[int, Any] = {}
        self._stubs: dict[int, Any] = {}
        self._shared: dict[int, Any] = {}
        self._running: list[tuple[str, int]] = []
        # Why a top-level name was never bound, by file and name.
        self.failures: dict[tuple[str, str], BaseException] = {}
        self._files = {name: f"{name}.py" for name in self._plan["exercises"]}
        self._files |= self._plan["modules"]
        imports = Imports(self._files, self._plan["packages"], self._load, self._importing)
        # A function that no file defines can still be stood in for.
        self._missing = {
            name: self._placeholder(name, NameError(f"name '{name}' is not defined"))
            for name in self._plan["functions"]
            if name not in self._plan["homes"]
        }
        self._builtins = self._missing | vars(builtins) | {"__import__": imports.student_import}

    def find(self, name: str) -> Any:
        if name in self._missing:
            return self._missing[name]
        file = self._plan["homes"][name]
        namespace = vars(self._load(file))
        if (file, name) in self._kept:
            return self._kept[file, name]
        if name in namespace:
            return namespace[name]
        raise _again(self.failures.get((file, name)) or NameError(f"name '{name}' is not defined"))

    def _load(self, file: str) -> ModuleType:
        if file in self._modules:
            return self._modules[file]
        name = next((n for n, f in self._plan["modules"].items() if f == file), file)
        module = self._modules[file] = ModuleType(name)
        module.__file__ = self._folder + file.rpartition("/")[2]
        namespace = vars(module)
        namespace["__builtins__"] = self._builtins
        sys.modules.setdefault(name, module)
        with self._off_the_clock((file, _NO_STEP)):
            packed = self._plan["scripts"].get(file)
            script = Script.from_bytes(packed) if packed else Script([], {})
            self._run_script(script, file, namespace)
            for exercise, functions in self._plan["exercises"].items():
                for function in functions - namespace.keys():
                    if self._files[exercise] == file != self._plan["homes"].get(function):
                        namespace[function] = self._missing.get(function) or self._relay(function)
            self._surroundings.restore(any(step.may_hang for step in script.steps))
        return module

    @contextlib.contextmanager
    def _off_the_clock(self, work: tuple[str, int]) -> Iterator[None]:
        """Give some loading a clock of its own, and then go back to what it interrupted."""
        self._announce(work)
        try:
            yield
        finally:
            self._announce(self._running[-1] if self._running else None)

    def _importing(self, library: str) -> contextlib.AbstractContextManager[None]:
        return self._off_the_clock(self._running[-1] if self._running else (library, _NO_STEP))

    def _run_script(self, script: Script, file: str, namespace: dict[str, Any]) -> None:
        """Afterwards, a function or module that a number has replaced is back, if it is needed."""
        code = {name: self._builtins.get(name) for name in script.relied_on}
        for index, step in enumerate(script.steps):
            if (file, index) not in self._setup["skip"]:
                self._run(step, file, index, namespace)
                code |= {n: namespace[n] for n in code if _is_code(namespace.get(n))}
        for name, attributes in script.relied_on.items():
            old, new = code[name], namespace.get(name)
            lost = (hasattr(old, a) and not hasattr(new, a) for a in attributes)
            if _is_code(old) and not _is_code(new) and any(lost):
                namespace[name] = old

    def _relay(self, name: str) -> Callable[..., Any]:
        """For `from mse import mse` when the student wrote `mse` in another file."""
        relay = self._wrapped(name, lambda *args, **kwargs: self.find(name)(*args, **kwargs))
        self._stubs[id(relay)] = relay  # so that importing it back replaces no attempt
        return relay

    def _run(self, step: Step, file: str, index: int, namespace: dict[str, Any]) -> None:
        if step.stub in self._plan["values"] and namespace.get(step.stub) is not None:
            return
        shadowed = {name: namespace.get(name) for name in step.shadows}
        error: BaseException | None
        if isinstance(step.code, CodeType):
            if step.may_hang:
                if self._setup["definitions_only"]:
                    return
                self._announce((file, index))
            error = self._execute(step.code, (file, index), namespace)
        else:
            message, line = step.code
            error = Unreadable(message, (file, line, 0, ""))
        if error is None:
            for name in step.binds:
                self.failures.pop((file, name), None)
            for name, earlier in shadowed.items():
                self._keep_both(name, earlier, namespace)
        else:
            self._fail(step, error, file, namespace)
        self._keep_functions(file, namespace, step.stub)

    def _execute(
        self, code: CodeType, place: tuple[str, int], namespace: dict[str, Any]
    ) -> BaseException | None:
        self._running.append(place)
        try:
            exec(code, namespace)
        except MemoryError:
            os._exit(OUT_OF_MEMORY)  # it may still hold the memory: start again without it
        except BaseException as error:
            return error
        finally:
            self._running.pop()
        return None

    def _fail(self, step: Step, error: BaseException, file: str, namespace: dict[str, Any]) -> None:
        """A required function that could not be defined raises the cause when it is called."""
        for name in step.binds:
            self.failures[file, name] = error
            if name == step.function and name in self._plan["functions"]:
                namespace[name] = self._placeholder(name, error)
            elif isinstance(error, Unreadable) and self._is_home(file, name):
                namespace.setdefault(name, self._placeholder(name, error))

    def _is_home(self, file: str, function: str) -> bool:
        return function in self._plan["functions"] and self._plan["homes"].get(function) == file

    def _keep_both(self, name: str, earlier: Any, namespace: dict[str, Any]) -> None:
        """The answer stays the answer, and code that was written for the experiment still works."""
        later = namespace.get(name)
        if not callable(earlier) or later is earlier:
            return
        if inspect.isfunction(later):
            both = namespace[name] = _either(later, earlier)
            self._shared[id(both)] = both
        else:
            namespace[name] = earlier

    def _keep_functions(self, file: str, namespace: dict[str, Any], stub: str | None) -> None:
        """A required name keeps its last callable binding, and no stub replaces an attempt."""
        for name in self._plan["functions"]:
            new, old = namespace.get(name), self._kept.get((file, name))
            if new is old or isinstance(new, ModuleType) or id(new) in self._shared:
                continue
            if callable(new) and not isinstance(new, type) and id(new) not in self._wrappers:
                is_copy = self._plan["homes"].get(name, file) != file
                new = self._wrapped(name + COPY * is_copy, new)
            if name == stub and callable(new):
                if self._plan["homes"].get(name, file) != file:
                    new = self._wrapped(name, functools.partial(self._call_at_home, name))
                self._stubs[id(new)] = new
            attempted = old is not None and id(old) not in self._stubs
            if callable(new) and not (attempted and id(new) in self._stubs):
                old = self._kept[file, name] = new
            if old is not None:
                namespace[name] = old

    def _call_at_home(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """For a stub that was left here, and answered in another file or in the notebook."""
        return self.find(name)(*args, **kwargs)

    def _wrapped(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        wrapper = self._wrap(name, function)
        self._wrappers[id(wrapper)] = wrapper
        return wrapper

    def _placeholder(self, name: str, error: BaseException) -> Callable[..., Any]:
        def fail(*args: Any, **kwargs: Any) -> None:
            raise _again(error)

        wrapper = self._wrapped(name, fail)
        self._stubs[id(wrapper)] = wrapper
        return wrapper


def _again(error: BaseException) -> BaseException:
    """The error as it first was. Raised as it is, it would point at earlier callers too."""
    return error.with_traceback(vars(error).setdefault("first_traceback", error.__traceback__))


def _either(later: Callable[..., Any], earlier: Callable[..., Any]) -> Callable[..., Any]:
    """For a name that was used twice: the later function, unless it cannot take the arguments."""
    signature = inspect.signature(later)

    @functools.wraps(later)
    def either(*args: Any, **kwargs: Any) -> Any:
        try:
            signature.bind(*args, **kwargs)
        except TypeError:
            return earlier(*args, **kwargs)
        return later(*args, **kwargs)

    return either


def _is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)
