"""What an author writes to describe a lesson. docs/writing.md explains every field."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from textwrap import dedent
from types import FunctionType
from typing import Any, Literal

from lessons.checking.running.isolation import seeded
from lessons.checking.running.limits import LINE_LIMIT, Function
from lessons.checking.running.runner import Case, Observation, call_once
from lessons.checking.running.scratch import Materials
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import (
    BLANK,
    globals_of,
    is_bare_error,
    model_code,
    text_of,
    with_body,
)
from lessons.checking.running.values import general_type, values_match
from lessons.language import Message, _

Cases = Iterable[Case | Snippet] | Callable[[], Iterable[Case | Snippet]]


@dataclass
class Outcome:
    """One case of an exercise: its arguments, the right result, and what the answer did."""

    args: Any  # The case: a tuple of arguments, or a Snippet.
    expected: Any
    seen: Observation
    model: Observation = Observation()  # All that the model answer did.  # noqa: RUF009
    fault: str = ""  # What is wrong: "problem", "error", "result", "printed" or "arguments".

    @property
    def wrong_keys(self) -> list[Any]:
        """The expected keys whose values differ, or an empty list unless both results are dicts."""
        got, expected = self.seen.value, self.expected
        if type(got) is not dict or type(expected) is not dict:
            return []
        return [key for key in expected if not values_match(got.get(key), expected[key])]


@dataclass(frozen=True)
class Figure:
    """A picture or table for a card: a template's name, and the data to fill it with."""

    template: str
    data: Mapping[str, object]


@dataclass(frozen=True)
class Explanation:
    """A failing case in the lesson's own words. A part that is left out gets general words."""

    situation: Message | None = None  # In place of "I tried `f(1)`."
    results: Message | None = None  # In place of "Your function returned …"
    why: Message | None = None  # Why the right result is right.
    figure: Figure | None = None
    is_the_cause: bool = False  # The situation is the first thing that went wrong.


@dataclass(frozen=True)
class Mistake:
    """A model answer with some of its text replaced, and what to tell whoever behaves like it."""

    model: Function
    edits: Mapping[str, str]
    diagnosis: Message | str


@dataclass(frozen=True)
class Part:
    """Some cases of an exercise, which together earn all of some points or none."""

    name: str
    cases: Cases
    hidden: Cases = field(default=(), repr=False)
    points: float = 1

    @cached_property
    def _texts(self) -> set[str]:
        return set(map(repr, [*list_cases(self.cases), *list_cases(self.hidden)]))

    def has(self, case: object) -> bool:
        return repr(case) in self._texts  # As text, `1` is not `True`.


def is_expected(outcome: Outcome) -> bool:
    """Whether the answer returned what the model did. It is the default for `accepts`."""
    return values_match(outcome.seen.value, outcome.expected)


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function or class for the learner to write: its model answer, cases and help."""

    model: Function
    make_cases: Any  # Cases, or Parts. The simplest first: the first failure is shown.
    hints: Sequence[Message | str] = ()
    explain: Callable[[Outcome, Sequence[Outcome]], Explanation | Message | str] | None = None
    mistakes: Sequence[Mistake] = ()
    mistakes_at_once: int = 1  # How many of those one answer may be found to combine.
    diagnose: Callable[[Sequence[Outcome]], Message | str | None] | None = None
    accepts: Callable[[Outcome], bool] = is_expected
    helpers: Sequence["Exercise"] = field(default=(), repr=False)  # Those that it may call.
    trial: Function = call_once
    lines: int = LINE_LIMIT
    compare: Callable[[Any, Any], bool] | None = None  # Given their result, and then the model's.
    may_change_arguments: bool = True
    hidden: Cases = field(default=(), repr=False)  # More cases, which only the grader tries.
    start: str = ""  # The starter's lines, in place of a blank.
    tip: Callable[[str], Message | None] | None = None  # Given a right answer's code.
    # For a private handout, which has no model: what that returned, printed, and left of its
    # arguments, on each case. Then come the error that it raised, and how many lines it read.
    recorded: Sequence[tuple[Any, ...]] = field(default=(), repr=False)
    points: float = 1
    banned: Sequence[str] = ()
    kind: Literal["code", "value", "written"] = "code"  # `Value` and `Written` set this.
    materials: Materials = field(default_factory=Materials)  # Its lesson's, once that is loaded.
    required: Sequence[str] = ()
    printing: str = "exact"  # What counts in printed text: all of it, its "words" or its "numbers".
    from_scratch: bool = False  # Its cell starts with no `def` line.
    parts: Sequence[Part] = ()  # Filled in from the cases.
    wanted_type: str = ""  # For a Value, as `general_type` gives it.
    rules: dict[str, Any] = field(init=False, repr=False)  # The globals of the model's module.

    def __post_init__(self) -> None:
        # A class does not keep its globals, and its module may be replaced by another edition's.
        object.__setattr__(self, "rules", globals_of(self.model))
        if not inspect.isfunction(self.model):
            with suppress(Exception):  # If it has no text, the build says so.
                text_of(self.model)  # That is read through its module too, and then remembered.
        if _are_parts(parts := self.make_cases):
            vars(self).update(
                parts=parts,
                make_cases=[case for part in parts for case in list_cases(part.cases)],
                hidden=[case for part in parts for case in list_cases(part.hidden)],
                points=total_of(part.points for part in parts),
            )

    @property
    def name(self) -> str:
        return self.model.__name__

    @cached_property
    def parameters(self) -> list[str]:
        return [] if inspect.isclass(self.model) else list(inspect.signature(self.model).parameters)

    @cached_property
    def cases(self) -> list[Any]:
        return list_cases(self.make_cases)

    @property
    def is_program(self) -> bool:
        return any(getattr(case, "is_program", False) for case in self.cases[:1])

    @cached_property
    def snippet_names(self) -> set[str]:
        """Every variable that the snippets among its cases mention."""
        return {name for case in self.cases if isinstance(case, Snippet) for name in case.names}

    @property
    def argument_count(self) -> int | None:
        """How many arguments the answer is called with, or None if every case is a Snippet."""
        calls = (case for case in self.cases if not isinstance(case, Snippet))
        counts = (len(case if self.trial is call_once else self.parameters) for case in calls)
        return next(counts, None)

    @property
    def is_marked_later(self) -> bool:
        """Whether a check can only record the answer, because the right one is not known here."""
        return self.kind != "code" and self.recorded[0][0] is ...

    @property
    def models(self) -> list[Function]:
        """The model answers of this exercise's helpers, and last its own."""
        return [each.model for each in (*self.helpers, self)]

    @property
    def starter(self) -> str:
        """The code that the handout's cell begins with."""
        if self.kind != "code":
            return self._assignment(BLANK)
        if self.is_program:
            return self._program(self.start or BLANK)
        if self.from_scratch:
            return "# " + str(_("Write {name} here.", name=self.name))
        code = with_body(self.model, self.start or text_of(self.model).blank_body)
        if is_bare_error(self.model):
            return re.sub(r"\(.*\):", ":", code, count=1)  # Its base class is the whole answer.
        return code

    @property
    def solution(self) -> str:
        """The model answer, as the solved notebook shows it."""
        if self.is_program:
            return self._program(text_of(self.model).body)
        if self.kind == "code":
            return model_code(self.model)
        is_prose = self.kind == "written"
        return self._assignment("(in your own words)" if is_prose else repr(self.recorded[0][0]))

    def _program(self, body: str) -> str:
        task = [f"# {line}".strip() for line in str(text_of(self.model).task).split("\n")]
        return "\n".join([f"%%program {self.name}", *task, dedent(body)])

    def _assignment(self, text: str) -> str:
        if self.kind == "written":  # In a raw string, no backslash can be a syntax error.
            return f'{self.name} = r"""\n{text}\n"""'
        return f"{self.name} = {text}"


def _are_parts(cases: object) -> bool:
    return isinstance(cases, list | tuple) and bool(cases) and all(type(c) is Part for c in cases)


def Program(
    model: Function, cases: Any, hints: Sequence[Message | str] = (), **options: Any
) -> Exercise:
    """Make an exercise whose answer is a whole program. Each case is the lines that are typed.

    The model is a function with no parameters, whose body is the program.
    """

    def runs(given: Any) -> list[Snippet]:
        typed = given() if callable(given) else given
        return [Snippet(f"{model.__name__}()", lines, is_program=True) for lines in typed]

    model.__globals__.setdefault("exit", sys.exit)  # IPython hides the built-in one.
    with seeded():
        if _are_parts(cases):
            cases = [replace(p, cases=runs(p.cases), hidden=runs(p.hidden)) for p in cases]
        else:
            cases, options["hidden"] = runs(cases), runs(options.get("hidden", ()))
    return Exercise(model, cases, hints, **options)


def Value(
    name: str, answer: object, hints: Sequence[Message | str] = (), **options: Any
) -> Exercise:
    """Make an exercise whose answer is a variable's value, such as a number or a choice's letter.

    With `...` as the answer, a check only records theirs. A private handout has that.
    """
    model = FunctionType((lambda: None).__code__, {"__name__": __name__}, name)
    options.setdefault("kind", "value")
    if "compare" not in options and answer is not ...:
        options["wanted_type"] = general_type(answer)
    options.setdefault("compare", is_same_value)
    return Exercise(model, [Snippet(name)], hints, recorded=[(answer, "", None)], **options)


def Written(name: str, hints: Sequence[Message | str] = (), points: float = 1) -> Exercise:
    """Make a question that is answered in prose, and that the teacher marks."""
    return Value(name, ..., hints, kind="written", points=points)


def is_same_value(theirs: Any, ours: Any) -> bool:
    """Whether a Value's answer is the right one, as a teacher would see it.

    7.0 is as good as 7, and a tuple as a list. Spaces and line breaks around a text do not count,
    and nor does the capital of a single letter.
    """
    if type(theirs) is type(ours) is str:
        texts = theirs.strip(), ours.strip()
        return len({each.casefold() if len(each) == 1 else each for each in texts}) == 1
    if type(theirs) is type(ours) is set:
        theirs, ours = (
            sorted(each, key=lambda item: repr(item).lower()) for each in (theirs, ours)
        )
    if general_type(theirs) == general_type(ours) == "list":
        return len(theirs) == len(ours) and all(map(is_same_value, theirs, ours))
    is_whole_float = type(theirs) is float and type(ours) is int and theirs == ours
    return is_whole_float or values_match(theirs, ours)


def total_of(points: Iterable[float]) -> float:
    """Add up some points, to six decimal places. A whole total is an int, so it shows no dot."""
    total = round(sum(points), 6)
    return int(total) if total == int(total) else total


def list_cases(cases: Cases) -> list[Any]:
    """Return the cases as a list of tuples and snippets. Random ones are the same for everyone."""
    with seeded():
        given = cases() if callable(cases) else cases
        return [tuple(case) if isinstance(case, list) else case for case in given]


@dataclass(frozen=True)
class Golf:
    """A shortest-program challenge, judged by the cases of the lesson's own exercises."""

    exercises: Sequence[Exercise]
    our_program: str  # The name of the template that holds the program to beat.
    whole_program: bool = False  # It reads a list and prints, where others define functions.
    remark: Message | None = None


@dataclass(frozen=True, eq=False)
class Lesson:
    """The graded exercises of one notebook, in order, with its ungraded extras."""

    name: str
    title: Message | str
    exercises: Sequence[Exercise]
    golf: Golf | None = None
    is_open: bool = True  # Learners have its model answers.
    drills: Sequence[Exercise] = ()
    files: Sequence[str] = ()  # Data files in its folder, which answers may open.
    is_exam: bool = False  # Checks give no help.
    given: Sequence[str] = ()  # Names in its rules.py that every answer may use.

    @property
    def points(self) -> float:
        return total_of(each.points for each in self.exercises)

    @property
    def is_a_teachers(self) -> bool:
        """Whether it was loaded from a teacher's folder. It may then have one of our names."""
        return any(each.materials.folders for each in self.exercises[:1])

    @property
    def rules(self) -> dict[str, Any]:
        """The globals of its rules.py."""
        code_first = sorted(self.exercises, key=lambda each: each.kind != "code")
        return next((each.rules for each in code_first), {})

    def names_before(self, exercise: Exercise) -> list[str]:
        """Return the names of the functions and classes that are set before an exercise."""
        position = self.names.index(exercise.name) if exercise.name in self.names else 0
        return [each.name for each in self.exercises[:position] if each.kind == "code"]

    @property
    def given_values(self) -> dict[str, Any]:
        return {name: self.rules[name] for name in self.given}

    @property
    def names(self) -> list[str]:
        """The names of the graded exercises."""
        return [each.name for each in self.exercises]
