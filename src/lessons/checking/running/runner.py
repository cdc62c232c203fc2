"""The guarded ways to call other people's code: `run` for answers, and `Guard` for hooks."""

import io
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from traceback import extract_tb
from types import FunctionType
from typing import Any

from lessons.checking.running.isolation import (
    per_thread_streams,
    restore_libraries,
    seeded,
    use_console,
)
from lessons.checking.running.limits import (
    LINE_LIMIT,
    Function,
    Limits,
    Stopped,
    Tracer,
    run_with_timeout,
    tracing_left_on,
)
from lessons.checking.running.problem import PACKAGE_FOLDER, Problem
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.values import escape_surrogates, plain_copy

Case = tuple[Any, ...]  # The arguments of one call. A Snippet can stand wherever one does.

LINES_PER_PRINT = 20  # Printing is slow, so it counts for more than one line.
MAX_PRINTED, MAX_INPUTS = 5_000, 200
DISPLAY_MODULES = ("IPython.core.display", "IPython.core.display_functions")
MAX_PROBLEMS = 16  # After so many, further cases would tell nothing new.


@dataclass(frozen=True)
class Observation:
    """What a function did on one case, as plain data."""

    value: Any = None
    printed: str = ""
    problem: Problem | None = None  # Why there is no value.
    ran_forbidden: bool = False  # A model answer ran.
    shared_variable: str = ""  # A variable of the notebook's that it changed or returned.
    arguments: Case | None = None  # As it left them, if `keep_arguments` was asked for.
    # For each `input()`: how many characters had been printed, the prompt, and the typed line.
    inputs: Sequence[tuple[int, str, str]] = ()
    # Its calls of other exercises, in order. Only a failing case has them recorded.
    helper_calls: Sequence[tuple[str, Case]] = ()


def call_once(function: Function, *args: Any) -> Any:
    return function(*args)


def run(
    function: Function,
    cases: Sequence[Case | Snippet],
    limits: Limits = Limits(),  # noqa: B008
    *,
    trial: Function = call_once,
    forbidden: Iterable[Function] = (),
    keep_arguments: bool = False,
    seed: int | None = 0,
    variables: Mapping[str, Any] | None = None,
    expected_problems: int = 0,
) -> list[Observation]:
    """Call a function on a copy of each case, and return an Observation of each. It never raises.

    It ends early at a call that had to be stopped, or after MAX_PROBLEMS more errors than
    `expected_problems`. Printing is captured, and `random` is seeded unless `seed` is None.
    `trial(function, *case)` makes the call, or the many calls of a whole game. A snippet runs with
    `variables`, in which it finds the function by name.
    """
    tracer = Tracer(function, limits.lines, forbidden)
    observer = Observer(tracer, trial, keep_arguments, variables or {})
    observations: list[Observation] = []

    def observe_all() -> None:
        problems = 0
        with tracing_left_on():
            for case in cases:
                observations.append(observer.observe(case))
                problems += observations[-1].problem is not None
                if tracer.stopped_because or problems == MAX_PROBLEMS + expected_problems:
                    break
            restore_libraries()  # Now, because even leaving these blocks needs them.

    with seeded(seed), per_thread_streams():
        if limits.timeout is None:
            observe_all()
        elif stuck := run_with_timeout(observe_all, tracer, limits.timeout):
            return [*observations, Observation(problem=stuck)][: len(cases)]
    return observations


class Observer:
    """Makes the calls for `run`, one case at a time, and records what each did."""

    def __init__(
        self, tracer: Tracer, trial: Function, keep_arguments: bool, variables: Mapping[str, Any]
    ) -> None:
        self._tracer, self._trial, self._keep_arguments = tracer, trial, keep_arguments
        self._globals = _global_collections(tracer.function)
        self._variables = variables

    def observe(self, case: Case | Snippet) -> Observation:
        """Call the function on a copy of the case, or run the snippet, and return what happened.

        An error is recorded, and not raised. Call this within `per_thread_streams`, because it
        redirects this thread's input and output.
        """
        tracer, console = self._tracer, _Console(self._tracer)
        use_console(console)
        result = value = problem = left = None
        shared = ""
        try:
            before = {name: plain_copy(each) for name, each in self._globals.items()}
            if isinstance(case, Snippet):
                result = tracer.trace(case.run, self._variables)
            else:
                arguments = tuple(map(plain_copy, case))
                result = self._trial(tracer.call, *arguments)
                left = plain_copy(arguments) if self._keep_arguments else None
            value = plain_copy(result)
            for name, each in self._globals.items():
                if result is each or plain_copy(each) != before[name]:
                    shared = name
        except BaseException as error:
            restore_libraries()  # Describing the error needs them.
            problem = tracer.problem_from(error)
        printed = escape_surrogates(console.text)
        return Observation(
            value, printed, problem, tracer.ran_forbidden, shared, left, console.inputs
        )


@dataclass
class Guard:
    """Calls an author's hook or one of our analysers, so that a fault in it spoils no result."""

    errors: list[str] = field(default_factory=list)  # For the author. They quote no values.

    def call(self, function: Function, *args: Any, name: str = "") -> Any:
        """Return `function(*args)`. If it raises or never ends, note that and return None.

        The note goes in `errors`, under `name`. Code from outside this package is held to the line
        limit, and what it prints is thrown away.
        """
        file = getattr(getattr(function, "__code__", None), "co_filename", "")
        try:
            if file.startswith(PACKAGE_FOLDER):  # Tracing would only slow our own code down.
                return function(*args)
            tracer = Tracer(function, LINE_LIMIT)
            with per_thread_streams():
                use_console(_Console(tracer))
                return tracer.call(*args)
        except (Exception, SystemExit, Stopped) as error:
            frames = extract_tb(error.__traceback__)
            frame = ([each for each in frames if each.filename == file] or frames)[-1]
            what = "never ended" if type(error) is Stopped else f"raised {type(error).__name__}"
            where = f"{Path(frame.filename).name}, line {frame.lineno}"
            self.errors.append(f"{name or function.__name__} {what} ({where})")
            return None


class _Console(io.TextIOBase):
    """Collects what a function prints, up to about MAX_PRINTED, and stops it if it asks for input.

    Each write also counts as LINES_PER_PRINT lines towards the line limit.
    """

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self.text = ""
        self.inputs: tuple[tuple[int, str, str], ...] = ()

    def note_input(self, prompt: str, typed: str) -> None:
        self.inputs = (*self.inputs[:MAX_INPUTS], (len(self.text), prompt, typed))

    def write(self, text: str) -> int:
        self._tracer.lines_left -= LINES_PER_PRINT
        # `display` and `clear_output` print only where there is no kernel, as in the grader.
        is_a_display = sys._getframe(1).f_globals.get("__name__") in DISPLAY_MODULES
        if len(self.text) < MAX_PRINTED and not is_a_display:
            self.text += text[:MAX_PRINTED]
        return len(text)

    def read(self, _size: int | None = -1, /) -> Any:
        self._tracer.stop("input")
        raise Stopped

    readline = read


def _global_collections(function: Function) -> dict[str, object]:
    """Return the global dicts and lists that a plain function mentions, by name."""
    if type(function) is not FunctionType:
        return {}
    variables, names = function.__globals__, function.__code__.co_names
    return {name: variables[name] for name in names if type(variables.get(name)) in (dict, list)}
