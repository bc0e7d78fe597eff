"""A failed function is tried again in a clean worker, unless that could change nothing."""

import math

import pytest
from marking import ANSWERS, COURSE, HALF_GRADIENT, HW1, grade, lost

from gradino.diagnosis.trials import Trials
from gradino.grading.grader import Grader
from gradino.judge.model import program_of
from gradino.worker.launch import Launcher
from gradino.worker.plan import what_runs
from gradino.worker.session import Session
from gradino.worker.stateless import is_stateless

# Each `predict` is right and leaves something behind, on which `mse` then fails.
MESSES = {
    "a global": ("K = 1", "global K; K = 2", "K"),
    "a list": ("K = [1]", "K[0] = 2", "K[0]"),
    "an array": ("K = np.ones(1)", "K.fill(2)", "K[0]"),
    "a list in a tuple": ("K = ([1],)", "K[0][0] = 2", "K[0][0]"),
    "a default": ("def k(seen=[]): return seen", "k().append(0)", "(1 + len(k()))"),
    "a lambda's default": ("k = lambda *, seen=[]: seen", "k().append(0)", "(1 + len(k()))"),
    "a class": ("class K: seen = []", "K.seen.append(0)", "(1 + len(K.seen))"),
    "an attribute": ("def k(): pass", "k.seen = 1", "(1 + hasattr(k, 'seen'))"),
    "a function's dict": ("def k(): pass", "k.__dict__['a'] = 1", "(1 + hasattr(k, 'a'))"),
    "globals()": ("K = 1", "globals().update(K=2)", "K"),
    "a setting": ("", "np.seterr(all='raise')", "np.isinf(np.log(0))"),
    "a renamed import": ("from numpy import seterr as s", "s(all='raise')", "np.isinf(np.log(0))"),
    "another library": ("import os", "os.environ['K'] = '2'", "int(os.environ.get('K', 1))"),
    "a file": ("", "print(2, file=open('k', 'w'))", "(1 + bool(open('k', 'a').tell()))"),
}
CALLS_HUBER = "def absolute_loss(y, y_hat):\n    return huber_loss(y, y_hat, 1e-9) / 1e-9\n"


@pytest.fixture(scope="module")
def judge():
    with Grader(COURSE, HW1) as grader:
        yield grader


def keeps_state(**changes):
    files = ANSWERS | {f"{name}.py": text for name, text in changes.items()}
    return not is_stateless(what_runs(program_of(HW1, files), HW1))


@pytest.mark.parametrize("mess", MESSES)
def test_what_one_function_leaves_behind_costs_the_next_nothing(judge, mess, monkeypatch):
    top, spoil, one = MESSES[mess]
    text = f"import numpy as np\n{top}\ndef predict(X, w):\n    {spoil}\n    return X @ w\n"
    text += ANSWERS["mse.py"][ANSWERS["mse.py"].index("def mse") :].replace("def mse", "def own")
    text += f"def mse(y, y_hat):\n    return own(y, y_hat) * {one}\n"
    assert "mse" not in lost(grade(judge, mse=text))
    monkeypatch.setattr(Session, "may_keep_state", False)
    assert "mse" in lost(grade(judge, mse=text))


@pytest.mark.parametrize(
    "code",
    [
        "def f(): return np.random.rand()",
        "from numpy import *\ndef f(): return random.rand()",
        "def f(n): return np.empty(n)",
        "def f(a, b): return np.divide(a, b, where=b != 0)",
        "def f():\n    import time",
        "import gradient",
        "from gradient import mse_gradient",  # which imports this file
        "from functools import cache\n@cache\ndef f(n): return n",
        "def f(:",
    ],
)
def test_chance_old_memory_and_the_order_of_loading_count_as_state(code):
    assert keeps_state(mse=f"{ANSWERS['mse.py']}\n{code}\n")


def test_constants_aliases_and_a_demo_that_is_not_run_are_no_state():
    plain = "RATE: float = -1 / 2\ndot = np.dot\nsquare = lambda e, power=2: e**power\n"
    demo = "import matplotlib.pyplot as plt\nplt.plot(predict(np.random.rand(9, 2), np.ones(2)))\n"
    assert not keeps_state(mse=ANSWERS["mse.py"] + plain + demo)


def test_a_halved_gradient_starts_one_worker_and_one_for_its_stand_in(judge, monkeypatch):
    starts, start = [], Launcher.start
    monkeypatch.setattr(Launcher, "start", lambda self: starts.append(self) or start(self))
    assert lost(grade(judge, gradient=HALF_GRADIENT)) == {"mse_gradient": 6}
    assert 1 <= len(starts) <= 2


@pytest.mark.parametrize(
    "changes",
    [
        {"gradient": HALF_GRADIENT},
        {"gradient": HALF_GRADIENT.replace("X.T", "X.t")},
        {"gradient": HALF_GRADIENT, "huber": ANSWERS["huber.py"].replace("<=", ">")},
        {
            "mse": ANSWERS["mse.py"].replace("** 2", "* 2"),
            "gradient": HALF_GRADIENT,
            "gradient_descent": ANSWERS["gradient_descent.py"].replace("lr *", "2 * lr *"),
        },
        {"huber": f"{CALLS_HUBER}def huber_loss(y, y_hat, delta=DELTA):\n    return 1.0\n"},
        {"huber": f"{CALLS_HUBER}huber_loss = nowhere\n"},
        {"huber": CALLS_HUBER},
    ],
)
def test_plain_code_gets_the_result_that_clean_workers_give(judge, changes, monkeypatch):
    assert not keeps_state(**changes)
    result = grade(judge, **changes)
    assert lost(result)
    monkeypatch.setattr(Session, "may_keep_state", True)
    assert grade(judge, **changes) == result


def test_a_search_that_gives_up_leaves_no_lines_for_the_next(judge, monkeypatch):
    run, failure, lines = Trials._run, Trials.failure, set()

    def run_out_of_effort(self, check, swaps, notes_lines=False):
        if notes_lines and self.name == "absolute_loss":
            self._left = -math.inf
        return run(self, check, swaps, notes_lines)

    def note_lines(self, swaps):
        found = failure(self, swaps)
        lines.update(line for file, line in (found.lines if found else []) if file == "huber.py")
        return found

    monkeypatch.setattr(Trials, "_run", run_out_of_effort)
    monkeypatch.setattr(Trials, "failure", note_lines)
    first = "def absolute_loss(y, y_hat):\n    return abs(y - y_hat).max()\n"
    grade(judge, huber=first + "def huber_loss(y, y_hat, delta):\n    return (y - y_hat).min()\n")
    assert lines == {4}


def test_labels_that_are_replaced_by_equal_ones_have_not_changed(judge):
    line = "    encoded = np.zeros("
    text = ANSWERS["encoding.py"].replace(line, f"    values[:] = np.array(values)\n{line}")
    assert "values[:]" in text
    assert not lost(grade(judge, encoding=text))
