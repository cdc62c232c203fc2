"""Runs the learner's functions for a game or a chart, and says whose fault a failure is."""

from collections.abc import Callable, Collection, Sequence
from types import FunctionType
from typing import Any, ClassVar, NamedTuple

from lessons.checking.answer import models_by_name, wrong_answers
from lessons.checking.check import check_answer
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.feedback import exceptions
from lessons.checking.feedback.analysers import HELPER_NOT_WRITTEN
from lessons.checking.judge import BROKEN_CELL
from lessons.checking.result import Result
from lessons.checking.running.limits import Function, Limits
from lessons.checking.running.namespace import Dependencies, globals_and_imports
from lessons.checking.running.problem import Location
from lessons.checking.running.runner import Observation, run
from lessons.checking.running.source import accepts_arguments, is_started, source_of
from lessons.checking.running.values import plain_copy, short_repr
from lessons.jupyter.rendering import render
from lessons.jupyter.session import session
from lessons.jupyter.widgets.cards import Card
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


def outdated_rule(dependencies: Dependencies) -> BrokenRule | None:
    """Return a BrokenRule if the code uses an old function whose cell has since failed, or None."""
    for name in dependencies.broken:
        if is_started(session.variables.get(name)):
            return BrokenRule([BROKEN_CELL.about(name=name)])
    return None


def render_news(*story: Message | None, broken: BrokenRule | None = None, printed: str = "") -> str:
    """Return the HTML that tells what has just happened in a game, and any trouble."""
    sentences = [sentence for sentence in story if sentence]
    return render("widgets/news.html", story=sentences, broken=broken, printed=printed)


def call_or_blame(
    name: str,
    call: Callable[[Collection[str]], Observation],
    roots: Sequence[object],
    lesson: Lesson,
    need: Need | None = None,
) -> Observation:
    """Call the learner's code and return what it did, or raise BrokenRule for the faulty function.

    It fails by an error, or by a value that does not meet `need`. `call(names)` makes the call with
    the models in place of those exercises, and may be repeated. `roots` is the code that it runs.
    A wrong helper is at fault only if the call works with the model in its place.
    """

    def works(seen: Observation) -> bool:
        return not seen.problem and (need is None or need.is_met(seen.value))

    if works(seen := call(())):
        return seen
    namespace = session.namespace()
    dependencies = Dependencies(namespace, *roots)
    helpers = [each for each in lesson.exercises if each.name != name]
    wrong = wrong_answers(helpers, dependencies, namespace, lesson)
    names = {each.name for each in wrong}
    if wrong and works(seen := call(names)):
        guilty = (each for each in wrong if len(wrong) == 1 or not works(call(names - {each.name})))
        raise BrokenRule.from_result(check_answer(next(guilty, wrong[0]), namespace, lesson))
    if seen.problem:
        raise _own_error(name, seen, dependencies, [each.name for each in helpers])
    assert need
    story = unusable_value(name, seen.value, need.message)
    for exercise in lesson.exercises:  # Its check may know why.
        if exercise.name == name and is_started(namespace.variables.get(name)):
            result = check_answer(exercise, namespace, lesson)
            raise BrokenRule([*story, *result.diagnoses], result.locations)
    raise BrokenRule(story)


def _own_error(
    name: str, seen: Observation, dependencies: Dependencies, helpers: Sequence[str]
) -> BrokenRule:
    """Explain an error that is the fault of the function itself, and of none of its helpers."""
    assert seen.problem
    sources = [source for source in map(source_of, dependencies.definitions) if source]
    problem = exceptions.trim_traceback(seen.problem, helpers, sources)
    if problem.stack:  # A built-in rule may have called theirs.
        name = problem.stack[0].function or name
    story = [_("Your `{name}` could not finish.", name=name), *exceptions.what_happened(problem)]
    if problem.inside in helpers:
        story.append(exceptions.WRONG_ARGUMENT.about(helper=problem.inside))
    elif cause := exceptions.cause_of(problem):
        story.append(cause.message)
    return BrokenRule(story, problem.stack[-1:])


def call_handler(
    handler: Function, args: tuple[object, ...], lesson: Lesson, need: Need | None = None
) -> Observation:
    """Call a function that the learner handed to a timer or a game, and return what it did.

    Raises BrokenRule after an error, or if the value does not meet `need`. After an error, the
    lists and dicts that it uses are put back as they were. So a `tick` that returns None does not
    leave None in place of the pet.
    """
    dependencies = Dependencies(session.namespace(), handler)
    saved = [(container, container.copy()) for container in dependencies.containers]

    def call(built_in: Collection[str]) -> Observation:
        function = dependencies.copy(handler, models_by_name(lesson, built_in), share_data=True)
        [seen] = run(function, [args], seed=None)
        if seen.problem or built_in:
            for container, contents in saved:
                container.clear()
                (container.extend if type(container) is list else container.update)(contents)
        return seen

    try:
        return call_or_blame(getattr(handler, "__name__", ""), call, [handler], lesson, need)
    except BrokenRule as broken:
        story = [*broken.story, *_what_else_stops(dependencies, lesson)]
        raise BrokenRule(story, broken.locations) from None


def _what_else_stops(handler: Dependencies, lesson: Lesson) -> list[Message]:
    """Return messages about other things that may have made a handler fail.

    They name the first unwritten exercise that it uses, and each dict of its that holds a None.
    """
    variables = session.variables
    unwritten = [n for n in lesson.names if handler.uses(n) and not is_started(variables.get(n))]
    story = [HELPER_NOT_WRITTEN.about(name=name) for name in unwritten[:1]]
    lost = _(
        "`{place}` holds `None`, which is what a function gives when it has no `return`. Once that "
        "is mended, run the cell that makes `{name}` again."
    )
    for name in sorted(handler.names):
        if type(variables.get(name)) is dict:
            places = [f'{name}["{key}"]' for key, value in variables[name].items() if value is None]
            story += [lost.about(place=place, name=name) for place in places[:1]]
    return story


class LiveRules:
    """The rules that a game runs on: the learner's where they are written, and ours where not.

    With `share_data`, their functions may keep a tally in the notebook's own variables.
    """

    # A rule that never ends is tried once, however many games are open.
    _endless: ClassVar[dict[str, tuple[Dependencies, BrokenRule]]] = {}

    def __init__(
        self, lesson: Lesson, share_data: bool = False, skip: Collection[str] = ()
    ) -> None:
        self._lesson, self._share_data = lesson, share_data
        self._exercises = {each.name: each for each in lesson.exercises if each.name not in skip}
        self._dependencies = Dependencies(session.namespace())
        self.reload()

    def reload(self) -> bool:
        """Take up the notebook's functions as they are now, and return whether any has changed."""
        before, variables = self._dependencies, session.variables
        self._dependencies = Dependencies(session.namespace(), *self._exercises)
        self.yours = {n: variables[n] for n in self._exercises if is_started(variables.get(n))}
        self._functions = self._link(built_in=())
        return before != self._dependencies or before.deleted != self._dependencies.deleted

    def call(self, name: str, *args: Any, need: Need) -> Observation:
        """Call a rule, and return an Observation of what it returned and printed.

        Raises BrokenRule if the learner's code fails, misses `need`, or comes from a cell now red.
        A rule that ran for too long raises again, without being run, until the code changes.
        """
        exercise = self._exercises[name]
        used = [model.__name__ for model in exercise.models]
        has_red_cell = self._dependencies.broken
        if has_red_cell and (outdated := outdated_rule(Dependencies(session.namespace(), *used))):
            raise outdated
        if not self.yours.keys() & used:  # It is all our own code.
            return Observation(self._functions[name](*map(plain_copy, args)))
        stuck_code, stuck = self._endless.get(name, (None, None))
        if stuck and stuck_code == self._dependencies:
            raise stuck
        problems = set()

        def call(built_in: Collection[str]) -> Observation:
            needs_fresh_data = self._dependencies.containers and not self._share_data
            functions = self._link(built_in) if built_in or needs_fresh_data else self._functions
            [seen] = run(functions[name], [args], Limits(exercise.lines), seed=None)
            problems.add(seen.problem and seen.problem.kind)
            return seen

        try:
            return call_or_blame(name, call, used, self._lesson, need)
        except BrokenRule as broken:
            if problems & {"endless", "slow"}:
                self._endless[name] = self._dependencies, broken
            raise

    def _link(self, built_in: Collection[str]) -> dict[str, Any]:
        """Return each rule's function, joined up so that our `press` calls their `feed`.

        Ours is used where theirs is not written, and for the rules in `built_in`.
        """
        table = dict(self._lesson.rules)
        for name, exercise in self._exercises.items():
            table[name] = FunctionType(exercise.model.__code__, table)
        theirs = {name: each for name, each in self.yours.items() if name not in built_in}
        # With no replacements their functions run as they are, and `global` reaches the notebook.
        needed = set(built_in)
        for function in self._dependencies.functions:
            needed.update(globals_and_imports(function.__code__)[0])
        ours = {n: table[n] for n in self._exercises if n in needed and n not in theirs}
        copies = self._dependencies.copy(tuple(theirs.values()), ours, self._share_data)
        table.update(zip(theirs, copies, strict=True))
        return table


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
    """
    name = getattr(function, "__name__", "")
    names = [name] if session.variables.get(name) is function else []
    dependencies = Dependencies(session.namespace(), *names, function)

    def call(built_in: Collection[str]) -> Observation:
        copy = dependencies.copy(function, models_by_name(lesson, built_in))
        return run(copy, [(length,)], trial=exercise.trial)[0]

    try:
        if outdated := outdated_rule(dependencies):
            raise outdated
        if not accepts_arguments(function, len(exercise.parameters)):
            advice = _(
                "`{name}` cannot play here. That takes a function with the parameters "
                "`{parameters}`."
            )
            raise BrokenRule([advice.about(name=name, parameters=exercise.parameters)])
        story, chart = draw(call_or_blame(name, call, [function], lesson).value)
    except BrokenRule as broken:
        Card(template, broken.story, names, broken=broken, story=[], chart=None).show()
    else:
        Card(template, story, names, broken=None, story=story, chart=chart).show()
