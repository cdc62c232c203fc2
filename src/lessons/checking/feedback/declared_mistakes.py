"""Recognises a Mistake that an exercise declares: the answer behaves like it in every case."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from types import CodeType

from lessons.checking.compare import outcome_of, run_authors_code
from lessons.checking.exercise import Exercise, Mistake, Outcome
from lessons.checking.feedback.failure import Failure
from lessons.checking.result import Finding
from lessons.checking.running.source import text_of, without_comments
from lessons.language import Message, as_message

OPERATORS = re.compile(r"[<>=!]=|[<>]|\b(?:and|or|not|elif|while|for)\b")


def known_mistake(failure: Failure) -> Iterator[Finding]:
    """Yield a finding for each set of declared mistakes that behaves just as the answer does.

    The smallest sets come first, and none is larger than `mistakes_at_once`. Nothing is yielded
    unless every case gave a result. A mistake is skipped if its sentence names an operator that it
    adds, and that the learner's code lacks.
    """
    exercise = failure.exercise
    likely = [mistake for mistake in exercise.mistakes if _fits_the_code(mistake, failure)]
    counts = range(1, exercise.mistakes_at_once + 1) if failure.is_complete else ()
    for count in counts:
        for mistakes in combinations(likely, count):
            code = code_with(exercise, mistakes)
            if code and _behaves_like(code, exercise, failure):
                yield Finding(_message_for(mistakes))


def _message_for(mistakes: Sequence[Mistake]) -> Message:
    """Return the mistakes' sentences as one message, with the id of the first."""
    first, *others = (as_message(mistake.diagnosis) for mistake in mistakes)
    message = replace(first, id=first.id or "-".join(re.findall(r"\w+", first.text.lower())))
    for other in others:
        message = Message("{first} {next}", {"first": message, "next": other}, id=message.id)
    return message


def code_with(exercise: Exercise, mistakes: Sequence[Mistake]) -> str | None:
    """Return the code of the model answer and its helpers, with these mistakes made.

    It is None if the text that a mistake replaces is not there, or if the code does not compile.
    """
    bodies = {model: text_of(model).body for model in exercise.models}
    for mistake in mistakes:
        for old, new in mistake.edits.items():
            if old not in bodies[mistake.model]:
                return None
            bodies[mistake.model] = bodies[mistake.model].replace(old, new)
    code = "\n".join(f"{text_of(model).heading}\n{body}" for model, body in bodies.items())
    try:
        _compile(code)
    except SyntaxError:  # One moved an `if` that the other made an `elif` of.
        return None
    return code


def _fits_the_code(mistake: Mistake, failure: Failure) -> bool:
    """Whether the learner's code has each operator that the mistake adds and its sentence names.

    It is True if the learner's code is unknown.
    """
    added = set()
    for old, new in mistake.edits.items():
        added |= set(OPERATORS.findall(new)) - set(OPERATORS.findall(old))
    quoted = as_message(mistake.diagnosis).text.split("`")[1::2]
    named = set(OPERATORS.findall(" ".join(quoted)))
    code = "".join(source.code for source in failure.attempt.sources)
    theirs = set(OPERATORS.findall(without_comments(code)))
    return not code or added & named <= theirs


def _behaves_like(code: str, exercise: Exercise, failure: Failure) -> bool:
    variables = dict(exercise.rules)
    exec(_compile(code), variables)

    def agrees_on(outcomes: Sequence[Outcome]) -> bool:
        mistaken = run_authors_code(exercise, variables[exercise.name], [o.args for o in outcomes])
        pairs = zip(outcomes, mistaken, strict=False)
        return not any(outcome_of(exercise, o.args, o.seen, seen).fault for o, seen in pairs)

    # The failing case alone rules out most mistakes, and at a fraction of the cost.
    return agrees_on([failure.outcome]) and agrees_on(failure.outcomes)


@cache
def _compile(code: str) -> CodeType:
    return compile(code, "<mistake>", "exec")
