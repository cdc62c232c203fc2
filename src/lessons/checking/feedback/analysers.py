"""The general analysers. Each takes a Failure, and yields the findings that are true of it.

ranking.py puts them in order. None marks a line unless that line is certainly at fault.
"""

import ast
import inspect
import re
from collections.abc import Iterator

from lessons.checking.compare import is_open_ended
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.failure import Failure
from lessons.checking.feedback.syntax import BLANK_LEFT
from lessons.checking.feedback.trees import model_tree, names_read
from lessons.checking.result import Finding
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import BLANK, Definition, is_target, nodes_in, parse, text_of
from lessons.checking.style import indented_commands
from lessons.language import diagnosis

HELPER_NOT_WRITTEN = diagnosis(
    "helper-not-written", "This calls `{name}`, which is not written yet. Write `{name}` first."
)


def helper_not_run(failure: Failure) -> Iterator[Finding]:
    """Yield a finding if the failing case ended in a NameError for an exercise of the lesson."""
    problem = failure.problem
    if problem and problem.kind == "NameError" and problem.location:
        message = diagnosis(
            "helper-not-run",
            "This needs your `{name}`, and Python has not met it. Run its cell, or choose Run > "
            "Run All Cells.",
        )
        if problem.location.part in failure.lesson.names:
            yield Finding(message.about(name=problem.location.part))


def swapped_parameters(failure: Failure) -> Iterator[Finding]:
    """Yield a finding if the answer has the model's parameter names, but in another order."""
    theirs, ours = _parameters(failure), failure.exercise.parameters
    if failure.exercise.argument_count and theirs != ours and sorted(theirs) == sorted(ours):
        message = diagnosis(
            "swapped-parameters",
            "Your parameters are in a different order. They are filled in this order: `{line}`",
            line=text_of(failure.exercise.model).heading,
        )
        yield Finding(message, failure.attempt.heading)


def indented_command(failure: Failure) -> Iterator[Finding]:
    """Yield a finding for each command, such as `check(...)`, indented into the function."""
    yield from indented_commands(failure.attempt.sources)


def never_called(failure: Failure) -> Iterator[Finding]:
    """Yield a finding if a program prints too little, and never calls a function that would."""
    message = diagnosis(
        "never-called",
        "The lines under a `def` run only when it is called, and nothing calls `{name}`. A "
        "program's own lines need no `def`.",
    )
    if failure.exercise.is_program and failure.mismatch and failure.mismatch.got is None:
        for source in failure.attempt.sources[:1]:
            for function in nodes_in(tree := source.tree(), ast.FunctionDef)[1:]:
                if "print" in names_read(function) and function.name not in names_read(tree):
                    yield Finding(message.about(name=function.name), [source.location(function)])


def method_out_of_reach(failure: Failure) -> Iterator[Finding]:
    """Yield a finding for a misspelt `__init__`, and for an attribute that has a method's name."""
    misspelt = diagnosis(
        "init-misspelt", "Python looks for `__init__`, with two underscores on each side."
    )
    hidden = diagnosis(
        "method-replaced",
        "`{name}` is a method's name too, and this line puts a value in that method's place. "
        "Give the value another name.",
    )
    if not (problem := failure.problem):
        return
    for source in failure.attempt.sources[:1]:
        methods = {each.name: each for each in nodes_in(source.tree(), ast.FunctionDef)}
        for name, method in methods.items():
            if name.strip("_").lower() in ("init", "int") and "__init__" not in methods:
                yield Finding(misspelt, [source.location(method)])
        for node in filter(is_target, nodes_in(source.tree(), ast.Attribute)):
            if node.attr in methods and "not callable" in problem.text:
                yield Finding(hidden.about(name=node.attr), [source.location(node)])


def call_does_not_fit(failure: Failure) -> Iterator[Finding]:
    """Yield a finding if a snippet's call does not fit the answer's or a method's parameters."""
    problem = failure.problem
    if problem and problem.snippet_line and not problem.stack and problem.kind == "TypeError":
        message = diagnosis(
            "wrong-parameters",
            "The test's call does not fit the parameters of your `{name}`. Compare them with the "
            "task, and with the starter that `{call}` shows.",
        )
        name = failure.exercise.name
        if called := re.match(rf"({name}(\.\w+)?)\(\) (takes|missing|got)", problem.text):
            yield Finding(message.about(name=called[1], call=f'starter("{name}")'))


def unknown_name(failure: Failure) -> Iterator[Finding]:
    """Yield the cause of a NameError, unless that happened inside another exercise.

    Such an error is always the fault of the line that it happens on.
    """
    if failure.problem and failure.problem.kind == "NameError":
        yield from _cause(failure)


def unfinished_helper(failure: Failure) -> Iterator[Finding]:
    """Yield a finding for each call, in the failing case, of an unwritten or wrong exercise.

    A snippet's calls are not recorded, so there every such exercise that the answer uses counts.
    """
    wrong = diagnosis(
        "wrong-helper",
        "This calls your `{name}`, which does not pass its own check. That may be the cause, so "
        "fix `{name}` first.",
    )
    called = [name for name, _arguments in failure.outcome.seen.helper_calls]
    if isinstance(failure.outcome.args, Snippet):  # Its calls are not recorded.
        called = [*failure.attempt.unwritten_helpers, *failure.attempt.wrong_helpers]
    for name in called:
        if name in failure.attempt.unwritten_helpers:
            yield Finding(HELPER_NOT_WRITTEN.about(name=name))
        if name in failure.attempt.wrong_helpers:
            yield Finding(wrong.about(name=name))


def lint_repair(failure: Failure) -> Iterator[Finding]:
    """Yield each edit, suggested by a lint rule, that helps the answer or repairs it."""
    findings = [*failure.attempt.repairs, *partial_repair(failure)]
    yield from (finding for finding in findings if finding.is_lint)


def full_repair(failure: Failure) -> Iterator[Finding]:
    """Yield the finding of each edit, one or two, in the repair that makes every case pass."""
    yield from failure.attempt.repairs


def partial_repair(failure: Failure) -> Iterator[Finding]:
    """Yield a lint rule's finding that is no whole repair, unless one leaves its lines alone."""
    if (finding := failure.attempt.partial_repair) and not _is_cleared(finding, failure):
        yield finding


def wrong_argument(failure: Failure) -> Iterator[Finding]:
    """Yield a finding that blames a helper's arguments, if the error happened inside that helper.

    The helper must be a function among the lesson's exercises. Nothing is yielded if a full repair
    was found.
    """
    problem = failure.problem
    functions = [each.name for each in failure.lesson.exercises if inspect.isfunction(each.model)]
    if (
        problem
        and problem.inside in functions
        and not (failure.attempt.repairs or failure.is_a_symptom)
    ):
        yield Finding(exceptions.WRONG_ARGUMENT.about(helper=problem.inside))


def exception_cause(failure: Failure) -> Iterator[Finding]:
    """Yield the cause of an error, if it is of a kind whose own line is to blame.

    Nothing is yielded if a full repair leaves that line alone, or if the error happened inside
    another exercise.
    """
    for cause in _cause(failure):
        is_certain = cause.message.id not in exceptions.MAY_BEGIN_ELSEWHERE
        if is_certain and not _is_cleared(cause, failure):
            yield cause


def general_exception(failure: Failure) -> Iterator[Finding]:
    """Yield what an error means, if we know, without blaming the line on which it showed.

    Nothing is yielded for an error inside another exercise.
    """
    yield from (Finding(cause.message) for cause in _cause(failure))


def shared_variable(failure: Failure) -> Iterator[Finding]:
    """Yield a finding if the answer changes or returns a global list or dict of the notebook's.

    Nothing is yielded if a full repair still uses that variable.
    """
    name = failure.outcome.seen.shared_variable
    # A repair that passes every case, and still uses the variable, proves it harmless.
    is_harmless = any(name in names_read(parse(each.fixed)) for each in failure.attempt.repairs)
    if name and not is_harmless:
        message = diagnosis(
            "shared-variable",
            "Your function changes or returns `{name}`, which lives outside it and is shared by "
            "every call. Work only on your parameters, and on things made inside the function.",
        )
        yield Finding(message.about(name=name))


def blank_left(failure: Failure) -> Iterator[Finding]:
    """Yield a finding for each of the starter's blanks that is still in the answer."""
    for source in failure.attempt.sources[:1]:
        for name in nodes_in(source.tree(), ast.Name):
            if name.id == BLANK:
                yield Finding(BLANK_LEFT, [source.location(name)])


def missing_return(failure: Failure) -> Iterator[Finding]:
    """Yield a finding if the answer wrongly gave None because it met no `return` with a value.

    The message says whether one path lacks a `return`, the function only prints, or it has none.
    Nothing is yielded for a class, or where the code and its replay leave the cause in doubt.
    """
    seen, replay = failure.outcome.seen, failure.attempt.replay
    if failure.outcome.fault != "result" or seen.value is not None:
        return
    # Any other case's value may be None though the function's was not. The replay can tell.
    if not failure.is_one_call and not (replay and replay[-1].event == "end"):
        return
    if inspect.isclass(failure.exercise.model):  # Most of its methods rightly return nothing.
        return
    returns = [node for tree in _trees(failure)[:1] for node in nodes_in(tree, ast.Return)]
    with_result = [line.lineno for line in returns if line.value]
    if replay and replay[-1].event == "return" and replay[-1].number in with_result:
        return  # It did meet a `return`, whose value was None.
    if with_result and not replay:
        return  # Without a replay, we cannot tell.
    if with_result:
        message = diagnosis(
            "path-without-return",
            "In this case your function ends without handing anything back. Every way through it "
            "needs a `return`, with a result after it.",
        )
    elif seen.printed:
        message = diagnosis(
            "print-for-return",
            "Your function prints, but returns nothing. `print` shows a value to you; only "
            "`return` hands it back.",
        )
    else:
        message = diagnosis(
            "no-return",
            "Your function hands nothing back. It needs a `return`, with its result after it.",
        )
    if failure.attempt.sources:
        yield Finding(message)


def missing_raise(failure: Failure) -> Iterator[Finding]:
    """Yield a finding if an error was due, and the answer and its own helpers have no `raise`."""
    error, trees = failure.outcome.model.problem, _trees(failure)
    message = diagnosis(
        "no-raise",
        "Your code has no `raise`. To stop with an error, write `raise {kind}()`. Neither `return` "
        "nor `print` does that.",
    )
    lacks_raise = trees and not any(nodes_in(tree, ast.Raise) for tree in trees)
    if error and failure.outcome.fault == "error" and lacks_raise:
        yield Finding(message.about(kind=error.kind))


def authors_pattern(failure: Failure) -> Iterator[Finding]:
    """Yield what the exercise's own `diagnose` hook says, if every case gave a result."""
    if failure.pattern:
        yield Finding(failure.pattern)


def unused_parameter(failure: Failure) -> Iterator[Finding]:
    """Yield a finding for each parameter that the model answer reads, and the learner's never does.

    An open-ended exercise gets none, because a right answer to it need not be like the model.
    """
    message = diagnosis(
        "parameter-unused", "Your function never looks at `{name}`, and the rule depends on it."
    )
    needed, used = _names_needed(failure), names_read(*_trees(failure))
    for ours, theirs in zip(failure.exercise.parameters, _parameters(failure), strict=False):
        if ours in needed and theirs not in used:
            yield Finding(message.about(name=theirs))


def _cause(failure: Failure) -> list[Finding]:
    """Return the known cause of the failing case's error as a list of one, or else an empty list.

    The list is empty too if the error happened inside another exercise.
    """
    problem = failure.problem
    if not problem or problem.inside in failure.lesson.names or failure.is_a_symptom:
        return []
    texts = [each.value for each in nodes_in(model_tree(failure.exercise.model), ast.Constant)]
    cause = exceptions.cause_of(problem, texts)
    return [cause] if cause else []


def _is_cleared(finding: Finding, failure: Failure) -> bool:
    """Whether a full repair leaves the finding's lines alone, which proves them harmless."""
    repaired = {location.key for location in failure.repaired_lines}
    return bool(failure.attempt.repairs) and not repaired & {each.key for each in finding.locations}


def _names_needed(failure: Failure) -> set[str]:
    """Return the names that the model reads, unless a right answer need not be like the model."""
    exercise = failure.exercise
    return set() if is_open_ended(exercise) else names_read(model_tree(exercise.model))


def _trees(failure: Failure) -> list[Definition]:
    return [source.tree() for source in failure.attempt.sources]


def _parameters(failure: Failure) -> list[str]:
    functions = [tree for tree in _trees(failure)[:1] if isinstance(tree, ast.FunctionDef)]
    return [each.arg for tree in functions for each in tree.args.args]
