"""Runs the learner's functions for a game or a chart, and says whose fault a failure is."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

from lessons.checking.answers.answer import Answer, guarded
from lessons.checking.answers.program import Namespace, Program
from lessons.checking.answers.versions import program_for
from lessons.checking.check import check_answer
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.analysers import HELPER_NOT_WRITTEN
from lessons.checking.result import Result
from lessons.checking.running.limits import Function, Limits
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.runner import Observation, call_once, run
from lessons.checking.running.scratch import Materials, scratch_space
from lessons.checking.running.source import Source, accepts_arguments
from lessons.checking.running.values import plain_copy, short_repr
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets.cards import Card, version_in
from lessons.language import Message, _

# A chart's sentences, and its template's data.
Chart = tuple[Sequence[Message], dict[str, object] | None]


class Need(NamedTuple):
    """What a game needs a rule to return: a test of the value, and the same in words."""

    is_met: Callable[[Any], bool]
    message: Message


class BrokenRule(Exception):
    """A game cannot go on, because of one of the learner's functions. It carries the reason."""

    def __init__(self, story: Sequence[Message], locations: Sequence[Location] = ()) -> None:
        super().__init__(*story)
        self.story, self.locations = story, locations

    @classmethod
    def from_result(cls, result: Result) -> "BrokenRule":
        """Make a BrokenRule whose reason is taken from the result of the rule's failing check."""
        headline = _("Your `{name}` is not right yet.", name=result.exercise)
        story = result.story if result.problem or not result.diagnoses else []
        return cls([headline, *story, *result.diagnoses], result.locations)


def unusable_value(name: str, value: object, needed: Message) -> list[Message]:
    """Say that a function returned something that a game cannot use, and what it needs."""
    return [_("Your `{name}` returned `{got}`.", name=name, got=short_repr(value)), needed]


def render_news(*story: Message | None, broken: BrokenRule | None = None, printed: str = "") -> str:
    """Return the HTML that tells what has just happened in a game, and any trouble."""
    sentences = [sentence for sentence in story if sentence]
    return render("widgets/news.html", story=sentences, broken=broken, printed=printed)


def _works(seen: Observation, need: Need | None) -> bool:
    return not seen.problem and (need is None or need.is_met(seen.value))


def _own_error(
    name: str, problem: Problem, sources: Sequence[Source], right_helpers: Collection[str]
) -> BrokenRule:
    """Explain an error in a function, as seen from outside any of its helpers that are right."""
    problem = exceptions.trim_traceback(problem, right_helpers, sources)
    if problem.stack:  # A built-in rule may have called theirs.
        name = problem.stack[0].function or name
    story = [_("Your `{name}` could not finish.", name=name), *exceptions.what_happened(problem)]
    if problem.inside in right_helpers:
        story.append(exceptions.WRONG_ARGUMENT.about(helper=problem.inside))
    elif cause := exceptions.cause_of(problem):
        story.append(cause.message)
    return BrokenRule(story, problem.stack[-1:])


def call_handler(
    handler: Function,
    args: tuple[object, ...],
    lesson: Lesson,
    need: Need | None = None,
    trial: Function = call_once,
) -> Observation:
    """Call a function that the learner handed over, as the live object that it is.

    Raises BrokenRule after an error, or if the value does not meet `need`. That names any exercise
    which the function uses, and which is wrong or not written.
    """
    [seen] = run(handler, [args], trial=trial, seed=None if trial is call_once else 0)
    if _works(seen, need):
        return seen
    name, answers = session.names_of(handler)[0], session.answers(lesson, session.texts_as_run)
    used = answers.notebook.reached_from(name)
    helpers = [answers.last(each).answer for each in lesson.exercises if each.name in used]
    if seen.problem:
        right = [each.exercise.name for each in helpers if each.passes]
        error = _own_error(name, seen.problem, program_for(name, answers.notebook).sources, right)
    else:
        assert need
        error = BrokenRule(unusable_value(name, seen.value, need.message))
    wrong = _("It uses your `{name}`, which is not right yet. Fix that first.")
    advice = [
        (wrong if each.attempt.is_started else HELPER_NOT_WRITTEN).about(name=each.exercise.name)
        for each in helpers
        if not each.passes
    ]
    raise BrokenRule([*error.story, *advice[:2], *_lost_values(used)], error.locations)


def _lost_values(names: Collection[str]) -> list[Message]:
    """Return advice on each of these variables that is a dictionary with a None in it."""
    lost = _(
        "`{place}` holds `None`, which is what a function gives when it has no `return`. Once that "
        "is fixed, run the cell that makes `{name}` again."
    )
    story = []
    for name in sorted(names):
        if type(value := session.variables.get(name)) is dict:
            keys = [key for key, item in value.items() if item is None and type(key) is str]
            story += [lost.about(place=f'{name}["{key}"]', name=name) for key in keys[:1]]
    return story


class LiveRules:
    """The rules that a game runs on: the learner's where they are written, and ours where not.

    `yours` has the version of each of theirs that ran last, by name.
    """

    def __init__(self, lesson: Lesson, skip: Collection[str] = ()) -> None:
        self._lesson = lesson
        self._exercises = {each.name: each for each in lesson.exercises if each.name not in skip}
        self.yours: dict[str, Answer] = {}
        self._take_up({})
        self.reload()

    def reload(self) -> set[str]:
        """Take up the notebook's functions as they are now, and return the changed names."""
        answers = session.answers(self._lesson, session.texts_as_run)
        latest = {name: answers.last(each).answer for name, each in self._exercises.items()}
        yours = {name: answer for name, answer in latest.items() if answer.attempt.is_started}
        before, now = (
            {(name, answer.program.fingerprint) for name, answer in each.items()}
            for each in (self.yours, yours)
        )
        if before != now:
            self._take_up(yours)
        return {name for name, _text in before ^ now}

    def _take_up(self, yours: dict[str, Answer]) -> None:
        self.yours, self._functions = yours, cache(self._link)
        self._endless: dict[tuple[str, ...], BrokenRule] = {}
        self.result_of = cache(
            lambda name: check_answer(yours[name], session.answers(self._lesson))
        )
        self._functions(frozenset())

    def call(self, name: str, *args: Any, need: Need) -> Observation:
        """Call a rule, and return an Observation of what it returned and printed.

        Raises BrokenRule if the learner's code fails or misses `need`. A call that ran for too long
        raises again, without being run, until the code changes.
        """
        used = self._used_by(name)
        if not used:  # It is all our own code.
            return Observation(self._functions(frozenset())[name](*map(plain_copy, args)))
        route = name, *(each for each in args if type(each) is str)  # Each key takes its own.
        if stuck := self._endless.get(route):
            raise stuck
        if _works(seen := self._run(name, args), need):
            return seen
        broken = self._blame(name, args, need, seen, used)
        if seen.problem and seen.problem.kind in ("endless", "slow"):
            self._endless[route] = broken
        raise broken

    def culprit(self, name: str, args: tuple[Any, ...], value: object) -> str | None:
        """Return the learner's wrong rule that made a call give another value than ours does."""
        wrong = [rule for rule in self._used_by(name) if not self.yours[rule].passes]
        # Ours take their places one by one, helpers first, until the value changes.
        for count, rule in enumerate(wrong, 1):
            if self._run(name, args, wrong[:count]).value != value:
                is_ours = self._run(name, args, wrong).value == value
                return None if is_ours else rule
        return None

    def _used_by(self, name: str) -> list[str]:
        """Return the learner's rules that a call of this rule may run, in the lesson's order."""
        used = {model.__name__ for model in self._exercises[name].models}
        for rule in used & self.yours.keys():
            used |= {each.name for each in self.yours[rule].program.with_helpers()}
        return [rule for rule in self.yours if rule in used]

    def _run(self, name: str, args: tuple[Any, ...], ours: Collection[str] = ()) -> Observation:
        function = self._functions(frozenset(ours))[name]
        return run(function, [args], Limits(self._exercises[name].lines), seed=None)[0]

    def _blame(
        self, name: str, args: tuple[Any, ...], need: Need, seen: Observation, used: Sequence[str]
    ) -> BrokenRule:
        """Say which of the learner's functions made a call fail.

        A wrong helper is at fault only if the call works with the model in its place.
        """
        wrong = [rule for rule in used if rule != name and not self.yours[rule].passes]
        if wrong and _works(seen := self._run(name, args, wrong), need):
            guilty = (
                rule
                for rule in wrong
                if len(wrong) == 1 or not _works(self._run(name, args, {*wrong} - {rule}), need)
            )
            return BrokenRule.from_result(self.result_of(next(guilty, wrong[0])))
        answer = self.yours.get(name)
        if answer and not answer.attempt.observations:  # It could not even be defined or called.
            return BrokenRule.from_result(self.result_of(name))
        if seen.problem:
            sources = [each for rule in used for each in self.yours[rule].program.sources]
            return _own_error(name, seen.problem, sources, self._exercises.keys() - {name})
        story = unusable_value(name, seen.value, need.message)
        if not answer:
            return BrokenRule(story)
        result = self.result_of(name)  # Its check may know why.
        return BrokenRule([*story, *result.diagnoses], result.locations)

    def _link(self, ours: frozenset[str]) -> dict[str, Any]:
        """Return each rule's function, joined up so that our `press` calls their `feed`.

        Ours is used where theirs is not written, and for the rules in `ours`.
        """
        table = dict(self._lesson.rules)
        for name, exercise in self._exercises.items():
            table[name] = FunctionType(exercise.model.__code__, table)
        theirs = {name: each.program for name, each in self.yours.items() if name not in ours}
        built_in = {name: table[name] for name in self._exercises if name not in theirs}
        namespace = Namespace(self._lesson.given_values, built_in)
        with scratch_space(Materials()):
            for name, program in theirs.items():
                table[name] = namespace.load(program).variables.get(name)
        return table


def is_unwritten(function: object) -> bool:
    """Whether a function that the learner handed over still has only its blank."""
    statement = session.notebook.last_to_bind(session.names_of(function)[0])
    return bool(statement and statement.is_blank)


def show_chart(
    template: str,
    exercise: Exercise,
    lesson: Lesson,
    function: Any,
    length: int,
    draw: Callable[[Any], Chart],
) -> None:
    """Run an exercise's trial on a function, and show a card that charts the result.

    The trial plays `length` ticks or games. `draw` turns its result into sentences and chart data.
    If the function cannot play, or `draw` raises BrokenRule, the card gives the reason instead.
    A function with the exercise's own name means that exercise, as it does in `check`.
    """
    names, cell = session.names_of(function), session.run
    name = exercise.name if exercise.name in names else names[0]

    def programs() -> list[Program]:
        if name == exercise.name:
            return [version_in(cell, exercise, lesson).answer.program]
        return [program_for(name, session.answers(lesson, session.texts_as_run).notebook)]

    try:
        if guarded(accepts_arguments, function, len(exercise.parameters)) is False:
            advice = _(
                "`{name}` cannot play here. That takes a function with the parameters "
                "`{parameters}`."
            )
            raise BrokenRule([advice.about(name=name, parameters=exercise.parameters)])
        answer = version_in(cell, exercise, lesson).answer if name == exercise.name else None
        if answer and answer.attempt.is_started:
            seen = _play(answer, length)
        else:
            seen = call_handler(function, (length,), lesson, trial=exercise.trial)
        story, chart = draw(seen.value)
    except BrokenRule as broken:
        Card(template, broken.story, programs, broken=broken, story=[], chart=None).show()
    else:
        Card(template, story, programs, broken=None, story=story, chart=chart).show()


def _play(answer: Answer, length: int) -> Observation:
    """Run an answer's trial for so many ticks or games. Raises BrokenRule after an error."""
    name = answer.exercise.name
    if not answer.attempt.observations:
        raise BrokenRule.from_result(check_answer(answer, session.answers(answer.lesson)))
    with answer.loaded() as namespace:
        [seen] = run(namespace.variables[name], [(length,)], trial=answer.exercise.trial)
    if seen.problem:
        raise _own_error(
            name, seen.problem, answer.program.sources, {*answer.lesson.names} - {name}
        )
    return seen
