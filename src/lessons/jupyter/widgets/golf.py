"""Code golf: runs a program in a namespace of its own, and counts its bytes once it is right."""

import ast
import builtins
import contextlib
import linecache
import re
import sys
import warnings
from dataclasses import replace
from typing import Any

from lessons.checking.attempt import Attempt, try_answer
from lessons.checking.exercise import Exercise, Golf
from lessons.checking.judge import judge
from lessons.checking.result import Result, Status
from lessons.checking.running.isolation import type_in
from lessons.checking.running.limits import Meter
from lessons.checking.running.patience import call_safely, patiently
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import LINE_BUDGET, Experiment, Function
from lessons.checking.running.source import parse
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display
from lessons.language import UserError, _, ngettext

FILENAME = "<golf>"
OFF_LIMITS = r"lessons|__main__|get_ipython|IPython"
NOT_YET = _("Golf: this program is not right yet, so its bytes are not counted.")


def play(golf: Golf, program: str) -> None:
    code = ast.unparse(parse(program))  # Without its comments.
    if not re.sub(r"#.*", "", program).strip():
        display.say(_("When you are ready, write your program under the `%%golf` line."))
        return
    if re.search(OFF_LIMITS, code.replace("__name__ == '__main__'", "")):
        raise UserError(_("A golf program stands alone: it may not use `lessons` or the notebook."))
    if verdict := first_failure(golf, program):
        verdict = _for_golf(verdict)
        text = "\n".join([str(NOT_YET), *str(verdict).splitlines()[1:]])
        display.show(render("widgets/golf.html", verdict=verdict, headline=NOT_YET), text)
        return
    yours, ours = size(program), size(render(golf.our_program))
    story = [
        ngettext("Right, in {count} byte.", "Right, in {count} bytes.", yours),
        _("You beat our {ours} bytes. Well played!", ours=ours)
        if yours < ours
        else _("Our shortest has {ours} bytes. Can you beat it?", ours=ours),
    ]
    display.say(*story, *filter(None, [golf.remark]), tone="right")


def size(program: str) -> int:
    return len(program.strip().replace("\r\n", "\n").encode())


def _for_golf(verdict: Result) -> Result:
    problem = verdict.problem
    name = "".join(re.findall(r"^name '(\w+)", problem.text)) if problem else ""
    if name not in session.variables:
        return verdict
    unseen = _("`{name}` is in your notebook, but a golf program cannot see that.", name=name)
    return replace(verdict, diagnoses=[unseen])


def first_failure(golf: Golf, program: str) -> Result | None:
    blank, start = program[: len(program) - len(program.lstrip())].count("\n"), program.strip()
    program = "\n" * (1 + blank) + start  # Its lines keep their numbers in the cell.
    linecache.cache[FILENAME] = (len(program), None, program.splitlines(True), FILENAME)
    try:
        with warnings.catch_warnings(action="ignore"):  # Golfers write `1if x else 2` on purpose.
            code = compile(program, FILENAME, "exec")
    except SyntaxError as error:
        return judge(golf.exercises[0], Attempt(problem=Problem.of(error, program)))

    def run(typed: str | None = None) -> dict[str, Any]:
        variables = _own_namespace(typed)
        with contextlib.suppress(SystemExit):
            exec(code, variables)
        return variables

    try_it = _try_whole_program if golf.whole_program else _try_functions
    verdicts = (try_it(exercise, run) for exercise in golf.exercises)
    return next((verdict for verdict in verdicts if verdict.status is not Status.PASS), None)


def _try_functions(exercise: Exercise, run: Function) -> Result:
    variables: dict[str, Any] = {}
    seen = call_safely(lambda: variables.update(run()))
    if seen.problem:
        return judge(exercise, Attempt(problem=seen.problem))
    if exercise.name not in variables:
        missing = _("Your program must define `{name}`.", name=exercise.name)
        return Result(exercise.name, Status.NOT_STARTED, [missing])
    return judge(exercise, try_answer(exercise, variables)[0])


def _try_whole_program(exercise: Exercise, run: Function) -> Result:
    """The list may be read as `[0, 20]` or as `0 20`, whichever suits the program."""

    def verdict_with(typing: Function) -> Result:
        meter = Meter(lambda numbers: run(typing(numbers)) and None, LINE_BUDGET, exercise.models)
        experiment = Experiment(meter, exercise.cases)
        printed = [replace(seen, value=seen.printed, printed="") for seen in patiently(experiment)]
        if not printed[0].value and not printed[0].problem:
            return Result(exercise.name, Status.WRONG, [_("Your program printed nothing.")])
        return judge(exercise, Attempt(started=True, observations=printed))

    first = verdict_with(str)
    if first.status is Status.PASS:
        return first
    second = verdict_with(lambda numbers: " ".join(map(str, numbers)))
    reads_it_better = first.problem and not second.problem
    return second if second.status is Status.PASS or reads_it_better else first


def _own_namespace(typed: str | None) -> dict[str, Any]:
    def guarded_import(name: str, *args: Any, **kwargs: Any) -> Any:
        if re.match(OFF_LIMITS, name):
            raise ImportError(name)
        return __import__(name, *args, **kwargs)

    own = {**vars(builtins), "__import__": guarded_import, "exit": sys.exit, "quit": sys.exit}
    own.pop("get_ipython", None)
    if typed is not None:
        type_in(typed)
        own["input"] = lambda _prompt="": typed
        own["open"] = lambda file, *rest: sys.stdin if file == 0 else open(file, *rest)  # noqa: PTH123, SIM115
    return {"__name__": "__main__", "__builtins__": own}
