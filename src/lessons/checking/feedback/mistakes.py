"""Recognises a declared mistake: the answer must behave like it in every single case."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import combinations
from types import CodeType

from lessons.checking.attempt import Attempt
from lessons.checking.exercise import Exercise, Mistake, Outcome
from lessons.checking.running.runner import seeded
from lessons.checking.running.source import body, first_line
from lessons.language import Message, as_message

SIGNS = re.compile(r"[<>=!]=|[<>]|\b(?:and|or|not|elif|while|for)\b")


def known_mistakes(
    exercise: Exercise, outcomes: Sequence[Outcome], attempt: Attempt
) -> list[Message]:
    """The diagnoses of the fewest mistakes that together explain the answer."""
    failures_first = sorted(outcomes, key=exercise.is_right)
    likely = [mistake for mistake in exercise.mistakes if _is_borne_out(mistake, attempt)]
    for count in range(1, exercise.mistakes_at_once + 1):
        for mistakes in combinations(likely, count):
            code = code_with(exercise, mistakes)
            if code and _behaves_like(code, exercise, failures_first):
                return [_with_an_id(as_message(mistake.diagnosis)) for mistake in mistakes]
    return []


def _is_borne_out(mistake: Mistake, attempt: Attempt) -> bool:
    """If its sentence names a sign that the mistake brings in, the code must have that sign."""
    brought_in = {
        sign
        for old, new in mistake.edits.items()
        for sign in set(SIGNS.findall(new)) - set(SIGNS.findall(old))
    }
    named = set(SIGNS.findall(" ".join(as_message(mistake.diagnosis).text.split("`")[1::2])))
    theirs = SIGNS.findall(re.sub(r'(?s)""".*?"""', "", "".join(s.code for s in attempt.sources)))
    return not attempt.sources or brought_in & named <= set(theirs)


def _with_an_id(said: Message) -> Message:
    return replace(said, id=said.id or "-".join(re.findall(r"\w+", said.text.lower())))


def code_with(exercise: Exercise, mistakes: Sequence[Mistake]) -> str | None:
    """The model answer and its helpers with these mistakes made, or None if they clash."""
    bodies = {model: body(model) for model in exercise.models}
    for mistake in mistakes:
        for old, new in mistake.edits.items():
            if old not in bodies[mistake.model]:
                return None
            bodies[mistake.model] = bodies[mistake.model].replace(old, new)
    code = "\n".join(f"{first_line(model)}\n{text}" for model, text in bodies.items())
    try:
        _compiled(code)
    except SyntaxError:  # One moved an `if` that the other made an `elif` of.
        return None
    return code


def _behaves_like(code: str, exercise: Exercise, outcomes: Sequence[Outcome]) -> bool:
    variables = dict(exercise.model.__globals__)
    exec(_compiled(code), variables)
    mistaken = variables[exercise.name]

    def agrees(outcome: Outcome) -> bool:
        theirs = exercise.observe(mistaken, outcome.args)
        return exercise.is_right(replace(outcome, expected=theirs.value, model=theirs))

    with seeded(), suppress(Exception):  # Two mistakes together can fall off the end of a list.
        return all(map(agrees, outcomes))
    return False


@cache
def _compiled(code: str) -> CodeType:
    return compile(code, "<mistake>", "exec")
