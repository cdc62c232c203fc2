"""Picks the one main thing to say about a failure, or keeps quiet: a diagnosis must be true."""

import ast
from collections.abc import Iterator, Sequence

from lessons.checking.attempt import Attempt, Step
from lessons.checking.exercise import Exercise, Outcome
from lessons.checking.feedback.exceptions import KINDS, cause_of
from lessons.checking.feedback.mistakes import known_mistakes
from lessons.checking.feedback.muddles import muddles_in
from lessons.checking.feedback.slips import SLIPS
from lessons.checking.feedback.trees import within
from lessons.checking.result import Finding
from lessons.checking.running.problem import Place, Problem
from lessons.checking.running.source import first_line, parse
from lessons.checking.running.values import shorten
from lessons.language import Message, _, as_message, diagnosis

# These are true, but a repair or a known mistake says more.
VAGUE = {"past-the-end", "endless-loop", "none-used", "parameter-unused", "never-changed"}
VAGUE |= {"unasked-change", "helper-unused"}
CAME_FROM = _("The result came from the marked line. To see why, watch your function run.")
SECOND_SLIP = _("That is one of two things to mend. The other is on a marked line too.")
SECOND_SLIP_HERE = _("That is one of two things to mend on this line.")
RETURNS_NONE = diagnosis(
    "returns-none", "What this line returns is `None`, Python's word for nothing."
)
NO_RETURN = diagnosis(
    "no-return", "Your function hands nothing back. It needs a `return`, with its result after it."
)
PATH_WITHOUT_RETURN = diagnosis(
    "path-without-return",
    "In this case your function ends without handing anything back. Every way through it needs a "
    "`return`, with a result after it.",
)
PRINTS = diagnosis(
    "print-for-return",
    "Your function prints, but returns nothing. `print` shows a value to you; only `return` hands "
    "it to the game.",
)
PRINTS_ON_ONE_PATH = diagnosis(
    "print-on-one-path",
    "In some cases your function returns its result, but in this one it only prints. Every way "
    "through it needs a `return`.",
)
TEXT_FOR_VALUE = diagnosis(
    "text-for-value",
    "That is a piece of text. The game needs the value itself, with no quotes round it.",
)
WRONG_KINDS: dict[tuple[type, type], Message] = {  # By what was returned, and what is needed.
    **{(str, needed): TEXT_FOR_VALUE for needed in (bool, int, tuple)},
    (int, bool): diagnosis(
        "number-for-boolean",
        "That is a number. This rule answers with a boolean: `True` or `False`.",
    ),
    (float, int): diagnosis(
        "decimal-for-whole",
        "That is a decimal number. The game needs a whole number, with no dot in it.",
    ),
}


def diagnose(
    exercise: Exercise, attempt: Attempt, failure: Outcome, outcomes: Sequence[Outcome]
) -> tuple[list[Message], list[Place], Message | None]:
    """What to say, the lines to mark, and what a mere slip does in the game's own words."""
    problem = failure.seen.problem
    proved = [place for repair in attempt.repairs for place in repair.places]
    muddles = [
        found
        for source in attempt.sources
        for found in muddles_in(source, exercise, failure, attempt.replay)
    ]
    cause = [found] if problem and not attempt.through and (found := cause_of(problem)) else []
    # A repair proves that the lines which it leaves alone are harmless.
    read = [found for found in [*cause, *muddles] if not proved or _touches(found.places, proved)]
    # A pattern in the results can be trusted only if every case gave one.
    complete = len(outcomes) == len(exercise.cases) and not any(o.seen.problem for o in outcomes)

    pattern = as_message(told) if complete and (told := exercise.diagnose(outcomes)) else None
    is_result = exercise.fault_in(failure) == "result"
    is_nothing = failure.seen.value is None
    kind = _no_result(failure, outcomes, attempt) if is_nothing else _wrong_kind(failure)
    kind = kind if is_result else None

    def the_most_telling_first() -> Iterator[Finding | None]:
        yield _not_run(exercise, problem)
        yield _about_the_definition(exercise, attempt)
        yield from (found for found in muddles if found.message.id == "command-indented")
        yield from cause if problem and problem.kind in ("NameError", "UnboundLocalError") else ()
        if problem and attempt.through and len(attempt.repairs) != 1:
            yield Finding(_passes_its_check(attempt.through), problem.stack[-1:])
        yield from (found for found in read if found.message.id not in VAGUE)
        if failure.seen.shared:
            yield _shared_variable(failure.seen.shared, attempt)
        if not is_nothing:
            yield kind
        if complete:
            yield from map(Finding, known_mistakes(exercise, outcomes, attempt))
        for repair in attempt.repairs:
            part = repair.places[0].part or repair.places[0].line.strip()
            yield Finding(SLIPS[repair.kind].about(part=shorten(part, 80)), repair.places)
        yield kind
        yield Finding(pattern) if pattern else None
        yield from read

    main = next(filter(None, the_most_telling_first()), None)
    # A result that took many calls came from no one line.
    origin = _where_it_came_from(attempt, failure) if problem or exercise.is_one_call else []
    if main is None:
        return [CAME_FROM] if origin and not problem else [], origin, None
    if attempt.culprit:
        return [main.message], [], None
    places = [*main.places] or proved or origin
    others = [place for place in proved if not _touches([place], places)]
    effect = pattern if main.message.id in SLIPS and main.message != pattern else None
    if not _touches(places, proved):
        # That line may be quite right, so say why it is marked.
        is_only_origin = origin and not (main.places or proved or problem or main is kind)
        has_several_lines = len(attempt.replay) > 2
        why = [CAME_FROM] if is_only_origin and has_several_lines else []
        return [main.message, *why], places, effect
    is_two = main.message.id in SLIPS and len(attempt.repairs) > 1
    is_two |= bool(others) and len({repair.kind for repair in attempt.repairs}) > 1
    second = SECOND_SLIP if len({place.key for place in proved}) > 1 else SECOND_SLIP_HERE
    return [main.message, *[second] * is_two], [*places, *others], effect


def _touches(these: Sequence[Place], those: Sequence[Place]) -> bool:
    return bool({place.key for place in these} & {place.key for place in those})


def _not_run(exercise: Exercise, problem: Problem | None) -> Finding | None:
    name = problem.place.part if problem and problem.kind == "NameError" and problem.place else ""
    said = diagnosis(
        "helper-not-run",
        "This needs your `{name}`, and Python has not met it. Run its cell, or choose Run > Run "
        "All Cells.",
        name=name,
    )
    return Finding(said) if name in exercise.neighbours else None


def _about_the_definition(exercise: Exercise, attempt: Attempt) -> Finding | None:
    name, theirs, ours = exercise.name, attempt.parameters, exercise.parameters
    if attempt.culprit == attempt.through != "":
        said = diagnosis(
            "wrong-helper",
            "`{name}` calls your `{helper}` here, and `{helper}` does not pass its own check. "
            "Mend `{helper}` first.",
            name=name,
            helper=attempt.culprit,
        )
    elif attempt.culprit:
        said = diagnosis(
            "wrong-helper",
            "`{name}` calls your `{through}` here, and that fails because of `{helper}`. "
            "Mend `{helper}` first.",
            name=name,
            through=attempt.through,
            helper=attempt.culprit,
        )
    elif attempt.twice:
        said = diagnosis(
            "redefined-by-another",
            "This `{name}` stands where `{other}` should be written, and it has replaced any "
            "earlier `{name}`. Python keeps only the one that ran last.",
            name=name,
            other=attempt.twice,
        )
    elif theirs != ours and sorted(theirs) == sorted(ours):
        said = diagnosis(
            "swapped-parameters",
            "Your parameters are in a different order. The game fills them in this order: `{line}`",
            line=first_line(exercise.model),
        )
    else:
        return None
    return Finding(said, attempt.heading)


def _passes_its_check(helper: str) -> Message:
    return diagnosis(
        "wrong-argument",
        "`{helper}` passes its own check, so look at what this line gives it. Is that the kind "
        "of value that `{helper}` expects?",
        helper=helper,
    )


def _shared_variable(name: str, attempt: Attempt) -> Finding:
    said = diagnosis(
        "shared-variable",
        "Your function changes or returns `{name}`, which lives outside it and is shared by "
        "every call. Work only on your parameters, and on things made inside the function.",
        name=name,
    )
    uses = [
        source.place(node)
        for source in attempt.sources[:1]
        for node in within(source.tree(), ast.Name)
        if node.id == name
    ]
    return Finding(said, sorted(uses, key=lambda place: place.number)[:1])


def _no_result(failure: Outcome, outcomes: Sequence[Outcome], attempt: Attempt) -> Finding | None:
    printing = _lines_of([step for step in attempt.replay if step.printed][-1:], attempt)
    last = _lines_of([step for step in attempt.replay[-1:] if step.event == "return"], attempt)
    returns_elsewhere = any(outcome.seen.value is not None for outcome in outcomes)
    if failure.seen.printed:
        return Finding(PRINTS_ON_ONE_PATH if returns_elsewhere else PRINTS, printing)
    if not last or last[0].line.split() == ["return"]:
        has_return = any(line.value for line in within(parse(attempt.code), ast.Return))
        return Finding(PATH_WITHOUT_RETURN if has_return or returns_elsewhere else NO_RETURN)
    is_a_result_here = any(outcome.expected is None for outcome in outcomes)
    return None if is_a_result_here else Finding(RETURNS_NONE, last)


def _wrong_kind(failure: Outcome) -> Finding | None:
    got, expected = type(failure.seen.value), type(failure.expected)
    if said := WRONG_KINDS.get((got, expected)):
        return Finding(said)
    kind, other = KINDS.get(got.__name__), KINDS.get(expected.__name__)
    if not kind or not other or got is expected or {got, expected} == {list, tuple}:
        return None
    said = diagnosis("wrong-kind", "Your function returns {kind}, and the game needs {other}.")
    return Finding(said.about(kind=kind, other=other))


def _where_it_came_from(attempt: Attempt, failure: Outcome) -> list[Place]:
    """The last line to change what is wrong in the result, or else the one to return it."""
    if failure.seen.problem:
        return failure.seen.problem.stack[-1:]
    steps = [step for step in attempt.replay if step.event not in ("call", "folded", "end")]
    returned = [p.line.strip().removeprefix("return ") for p in _lines_of(steps[-1:], attempt)]
    changing = [step for step in steps if step.changes(failure.wrong_keys)]
    changing = changing or [step for step in steps if {*returned} & {*step.changed}]
    return _lines_of((changing or steps)[-1:], attempt)


def _lines_of(steps: Sequence[Step], attempt: Attempt) -> list[Place]:
    return [
        Place(source.name, step.number, source.code.split("\n")[step.number - source.first])
        for step in steps
        for source in attempt.sources
        if source.name == step.function
    ]
