"""Code golf: tests a program in a namespace of its own, and counts its bytes once it is right."""

import ast
import builtins
import linecache
import re
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from types import CodeType
from typing import Any

from lessons.checking.answers.answer import Answer
from lessons.checking.answers.cells import read_cell
from lessons.checking.answers.program import Program
from lessons.checking.answers.versions import Answers
from lessons.checking.check import check_answer
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.judge import judge
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.isolation import provide_input
from lessons.checking.running.problem import Problem
from lessons.checking.running.runner import run
from lessons.checking.running.source import parse
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets import display
from lessons.language import UserError, _, ngettext

FILENAME = "<golf>"
OFF_LIMITS = r"lessons|__main__|get_ipython|IPython"
NOT_YET = _("Golf: this program is not right yet, so its bytes are not counted.")


def play(lesson: Lesson, program: str) -> None:
    """Test a program against the lesson's golf challenge, and show its failure or its bytes.

    An empty program gets only an invitation to write one. Raises UserError if the program uses this
    package or the notebook.
    """
    assert lesson.golf
    if not re.sub(r"#.*", "", program).strip():
        display.say(_("When you are ready, write your program under the `%%golf` line."))
        return
    without_comments = ast.unparse(parse(program))
    if re.search(OFF_LIMITS, without_comments.replace("__name__ == '__main__'", "")):
        raise UserError(_("A golf program stands alone: it may not use `lessons` or the notebook."))
    if result := _first_failure(lesson, program):
        result = _with_golf_advice(result)
        text = "\n".join([str(NOT_YET), *str(result).splitlines()[1:]])
        display.show(render("widgets/golf.html", result=result, headline=NOT_YET), text)
        return
    yours, ours = _size(program), _size(render(lesson.golf.our_program))
    story = [ngettext("Right, in {count} byte.", "Right, in {count} bytes.", yours)]
    if yours < ours:
        story.append(_("You beat our {ours} bytes. Well played!", ours=ours))
    else:
        story.append(_("Our shortest has {ours} bytes. Can you beat it?", ours=ours))
    if lesson.golf.remark:
        story.append(lesson.golf.remark)
    display.say(*story, tone="right")


def _size(program: str) -> int:
    return len(program.strip().replace("\r\n", "\n").encode())


def _with_golf_advice(result: Result) -> Result:
    """Return the result, with a new diagnosis if the program lacked a name that the notebook has.

    That diagnosis replaces all others, and says that a golf program cannot see the notebook.
    """
    name = result.problem.missing_name if result.problem else ""
    if name not in session.variables:
        return result
    unseen = _("`{name}` is in your notebook, but a golf program cannot see that.", name=name)
    return replace(result, diagnoses=[unseen])


def _first_failure(lesson: Lesson, program: str) -> Result | None:
    """Return the result of the first exercise that the program gets wrong, if there is one."""
    assert lesson.golf
    exercises = lesson.golf.exercises
    lesson = replace(lesson, is_open=False, given=())  # The program must do all of the work.
    blank_lines = program[: len(program) - len(program.lstrip())].count("\n")
    program = "\n" * (1 + blank_lines) + program.strip()  # Its lines keep their numbers.
    linecache.cache[FILENAME] = (len(program), None, program.splitlines(True), FILENAME)
    try:
        with warnings.catch_warnings(action="ignore"):  # Golfers write `1if x else 2` on purpose.
            code = compile(program, FILENAME, "exec")
    except SyntaxError as error:
        return judge(exercises[0], Attempt(problem=Problem.from_exception(error, program)), lesson)
    if lesson.golf and lesson.golf.whole_program:
        results = (_check_whole_program(exercise, lesson, code) for exercise in exercises)
    else:
        results = (_check_function(exercise, lesson, code, program) for exercise in exercises)
    return next((result for result in results if result.status is not Status.PASS), None)


def _check_function(exercise: Exercise, lesson: Lesson, code: CodeType, text: str) -> Result:
    """Check a program that must define the exercise's function."""
    variables = _fresh_variables()
    [seen] = run(lambda: _execute(code, variables), [()])
    if seen.problem:
        return judge(exercise, Attempt(problem=seen.problem), lesson)
    if exercise.name not in variables:
        missing = _("Your program must define `{name}`.", name=exercise.name)
        return Result(exercise.name, Status.NOT_STARTED, [missing])
    lesson, statements = replace(lesson, exercises=[exercise]), read_cell(text)
    answer = Answer(exercise, lesson, Program(exercise.name, statements, own_code=statements))
    return check_answer(answer, Answers([text], lesson))


def _check_whole_program(exercise: Exercise, lesson: Lesson, code: CodeType) -> Result:
    """Check a program that reads a list as its input, and prints its answer.

    It is given each list as `[0, 20]`, and if that fails, as `0 20`. Either may pass. If neither
    does, the first result is returned, unless only the first ended in an error.
    """

    def check_with(as_typed: Callable[[list[int]], str]) -> Result:
        def program(numbers: list[int]) -> None:
            _execute(code, _fresh_variables(as_typed(numbers)))

        observations = run(program, exercise.cases, forbidden=exercise.models)
        if not observations[0].printed and not observations[0].problem:
            return Result(exercise.name, Status.WRONG, [_("Your program printed nothing.")])
        as_results = [replace(seen, value=seen.printed, printed="") for seen in observations]
        return judge(exercise, Attempt(as_results), lesson)

    first = check_with(str)
    if first.status is Status.PASS:
        return first
    second = check_with(lambda numbers: " ".join(map(str, numbers)))
    reads_it_better = first.problem and not second.problem
    return second if second.status is Status.PASS or reads_it_better else first


def _execute(code: CodeType, variables: dict[str, Any]) -> None:
    with suppress(SystemExit):
        exec(code, variables)


def _fresh_variables(typed: str | None = None) -> dict[str, Any]:
    """Return globals for a program that cannot import this package, and that reads `typed`.

    If `typed` is given, this also makes it the standard input of the current run.
    """

    def guarded_import(name: str, *args: Any, **kwargs: Any) -> Any:
        if re.match(OFF_LIMITS, name):
            raise ImportError(name)
        return __import__(name, *args, **kwargs)

    own = {**vars(builtins), "__import__": guarded_import, "exit": sys.exit, "quit": sys.exit}
    own.pop("get_ipython", None)
    if typed is not None:
        provide_input(f"{typed}\n")
        own["input"] = lambda _prompt="": typed
        own["open"] = lambda file, *rest: sys.stdin if file == 0 else open(file, *rest)  # noqa: PTH123, SIM115
    return {"__name__": "__main__", "__builtins__": own}
