"""Finds a learner's answer in a namespace, and runs it on its exercise's cases.

Each exercise is judged on its own code. If an answer fails, and it uses an earlier exercise that
is written but wrong, it is run again with the model answer in that helper's place.
"""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from lessons.checking.bans import banned_use
from lessons.checking.compare import answer_key, outcomes_of
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Attempt
from lessons.checking.running.isolation import among_copies_of, bindings_restored
from lessons.checking.running.limits import Function, Limits
from lessons.checking.running.namespace import Dependencies, Namespace, is_learners
from lessons.checking.running.runner import Observation, run
from lessons.checking.running.source import (
    BLANK,
    Source,
    accepts_arguments,
    cell_of,
    is_started,
    source_of,
    text_of,
)
from lessons.checking.running.values import closest_name, plain_copy

# The last few of each exercise, the newest first. A notebook may hold several copies of one.
_latest_answers: dict[Exercise, list["Answer"]] = {}
_closest_name = lru_cache(maxsize=256)(closest_name)  # A game asks again after every cell.


def find_answer(
    exercise: Exercise, namespace: Namespace, lesson: Lesson, assume_deterministic: bool = False
) -> "Answer":
    """Return the learner's answer to an exercise.

    The last three are cached, so an answer is not run again until it, or anything that it uses,
    changes. One that is not started, or that could depend on chance, is also renewed after any cell
    has run. `assume_deterministic` rules chance out.
    """
    answer, latest = Answer(exercise, namespace, lesson), _latest_answers.get(exercise, [])
    for earlier in latest:
        if earlier.is_same_as(answer, assume_deterministic):
            return earlier
    _latest_answers[exercise] = [answer, *latest[:2]]
    return answer


def wrong_answers(
    candidates: Iterable[Exercise], user: Dependencies, namespace: Namespace, lesson: Lesson
) -> list[Exercise]:
    """Return those of the candidates that some code uses, and that are written but wrong."""
    used = [find_answer(each, namespace, lesson) for each in candidates if user.uses(each.name)]
    return [answer.exercise for answer in used if answer.is_written and not answer.passes]


def is_begun(exercise: Exercise, variables: Mapping[str, Any]) -> bool:
    """Whether the learner has put something in place of an exercise's blank."""
    answer = variables.get(exercise.name, ...)
    if exercise.kind == "code":
        return callable(answer) and is_started(answer)
    return answer is not ... and not (type(answer) is str and answer.strip() in ("", BLANK))


def models_by_name(lesson: Lesson, names: Iterable[str]) -> dict[str, Function]:
    return {each.name: each.model for each in lesson.exercises if each.name in names}


class Answer:
    """Whatever a namespace binds to an exercise's name. It is run when it is first asked about."""

    def __init__(self, exercise: Exercise, namespace: Namespace, lesson: Lesson) -> None:
        self.exercise, self.namespace, self.lesson = exercise, namespace, lesson
        self.function: Any = namespace.variables.get(exercise.name)
        self.names = [exercise.name, *sorted(filter(self._is_theirs, exercise.snippet_names))]
        self.dependencies = Dependencies(namespace, *self.names)
        self.is_started = is_begun(exercise, namespace.variables)
        # A cell that Python could not read counts as written.
        self.is_written = is_started(self.function) or exercise.name in namespace.broken

    def _is_theirs(self, name: str) -> bool:
        """Whether a snippet takes a name from the learner's variables, and not from rules.py.

        It takes the other exercises. It also takes a class that the notebook has from the lesson,
        because the grader's own copy of that class would be a different one.
        """
        theirs, ours = self.namespace.variables.get(name), self.exercise.rules.get(name)
        is_given = inspect.isclass(ours) and getattr(theirs, "__module__", "") == ours.__module__
        return name != self.exercise.name and (name in self.lesson.names or is_given)

    def is_same_as(self, other: "Answer", assume_deterministic: bool = False) -> bool:
        """Whether checking the other answer is sure to give the same result as this one.

        The lesson, the cell's text and all that the code uses must be unchanged. If the answer is
        not started, or could depend on chance, no cell may have run in between either.
        `assume_deterministic` rules chance out.
        """
        mine, theirs = (
            (each.lesson, each.dependencies, each.dependencies.deleted, cell_of(each.function))
            for each in (self, other)
        )
        if mine != theirs:
            return False
        is_deterministic = self.is_started and (
            assume_deterministic or self.dependencies.is_deterministic
        )
        return is_deterministic or self.namespace.version == other.namespace.version

    @property
    def earlier_exercises(self) -> list[Exercise]:
        """The code exercises that come before this one in its lesson. A drill has none."""
        names = self.lesson.names
        position = names.index(self.exercise.name) if self.exercise.name in names else 0
        return [each for each in self.lesson.exercises[:position] if each.kind == "code"]

    @contextmanager
    def contained(self) -> Iterator[None]:
        """Run a block among copies of the lesson's files, then undo its assignments to globals."""
        is_copied = self.dependencies.is_copyable  # Then it cannot reach the learner's variables.
        with (
            bindings_restored({} if is_copied else self.namespace.variables),
            among_copies_of(self.exercise.files),
        ):
            yield

    def copies(
        self, replacements: Mapping[str, object], dependencies: Dependencies | None = None
    ) -> dict[str, Any]:
        """Copy the answer, with its helpers and all that its snippets use. Return them by name.

        `replacements` gives other values for some global names. Code that cannot be copied
        faithfully shares the learner's data, and with no replacements it is returned uncopied.
        """
        dependencies, variables = dependencies or self.dependencies, self.namespace.variables
        originals = {each.__name__: each for each in reversed(dependencies.definitions)}
        originals |= {name: variables[name] for name in self.names if name in variables}
        copies = dependencies.copy(tuple(originals.values()), replacements)
        replaced = {name: replacements[name] for name in self.names if name in replacements}
        return dict(zip(originals, copies, strict=True)) | replaced

    def variables_for_snippets(self, copies: Mapping[str, Any]) -> dict[str, Any]:
        """Return what a snippet sees: rules.py, with these copies in place of the model answers."""
        names = self.exercise.snippet_names - {*self.lesson.names}
        given = {name: self.exercise.rules[name] for name in names & self.exercise.rules.keys()}
        return given | {name: copies[name] for name in self.names if name in copies}

    @cached_property
    def passes(self) -> bool:
        return self._is_right(self.attempt.observations)

    @cached_property
    def attempt(self) -> Attempt:
        """What the answer did on every case, or why it could not be run.

        The first use runs the learner's code. If that fails and uses a wrong earlier exercise, it
        is run again with the model in that helper's place, unless the lesson is private.
        """
        name, broken = self.exercise.name, self.dependencies.broken
        if self.exercise.kind != "code":
            is_there = name in self.namespace.variables
            seen = [Observation(plain_copy(self.function))] if self.is_started else []
            return Attempt(seen, obstacle="" if seen else "stub" if is_there else "undefined")
        if name in broken:
            return Attempt(obstacle="problem", problem=broken[name], broken_cell=name)
        if not is_started(self.function) or name in self.namespace.deleted:
            unwritten = self._unwritten()
            # If the `def` is gone and nothing explains where to, Python's version is checked.
            if not is_started(self.function) or unwritten.similar_name or unwritten.confused_with:
                return unwritten
        if not callable(self.function):
            return Attempt(obstacle="not callable")
        count = self.exercise.argument_count
        if count is not None and not accepts_arguments(self.function, count):
            return Attempt(obstacle="wrong parameters", sources=self._sources())
        if banned := banned_use(self.function, self.exercise.banned):
            return Attempt(obstacle="banned", banned=banned, sources=self._sources())
        with self.contained():
            return self._run_on_its_own_code()

    def _run_on_its_own_code(self) -> Attempt:
        attempt, broken = Attempt(sources=self._sources()), self.dependencies.broken
        variables = self.namespace.variables
        # Python still has an older version of these, which must not pass for the one on screen.
        outdated = [name for name in broken if is_started(variables.get(name))]
        earlier = [each for each in self.earlier_exercises if self.dependencies.uses(each.name)]
        if not outdated:
            seen = self._run({})
            attempt, stands_alone = replace(attempt, observations=seen), not earlier and not broken
            if stands_alone or seen[-1].ran_forbidden or self._is_right(seen):
                return attempt
        helpers = wrong_answers(earlier, self.dependencies, self.namespace, self.lesson)
        wrong = [each.name for each in helpers]
        replaced = wrong if self.lesson.is_open else []  # A private lesson has no models here.
        for name, problem in broken.items():
            if name not in replaced:
                return Attempt(obstacle="problem", problem=problem, broken_cell=name)
        if replaced:
            attempt = replace(attempt, observations=self._run(models_by_name(self.lesson, wrong)))
        used = [each.name for each in earlier]
        unwritten = [n for n in used if not is_started(variables.get(n)) and n not in wrong]
        kept = [name for name in wrong if name not in replaced]
        return replace(
            attempt, replaced_helpers=replaced, wrong_helpers=kept, unwritten_helpers=unwritten
        )

    def _run(self, stand_ins: dict[str, Function]) -> list[Observation]:
        exercise, key, copies = self.exercise, answer_key(self.exercise), self.copies(stand_ins)
        origin = [getattr(self.function, name, None) for name in ("__module__", "__name__")]
        if origin == [exercise.model.__module__, exercise.name]:
            # It is the model. As an enum, or behind a cache, it might run no line to show that.
            return [Observation(ran_forbidden=True)]
        return run(
            copies[exercise.name],
            exercise.cases,
            Limits(exercise.lines),
            trial=exercise.trial,
            forbidden=[exercise.model] if stand_ins else exercise.models,
            keep_arguments=key.checks_arguments,
            variables=self.variables_for_snippets(copies),
            expected_problems=key.errors,
        )

    def _is_right(self, observations: list[Observation]) -> bool:
        if not observations or observations[-1].ran_forbidden:
            return False
        return not any(outcome.fault for outcome in outcomes_of(self.exercise, observations))

    def _sources(self) -> list[Source]:
        """Return the text of the answer, and of the functions that it uses that are no exercise.

        The list is empty if the text of the answer itself is unknown.
        """
        if not source_of(self.function):
            return []
        used = self.dependencies.definitions[1:]
        helpers = [each for each in used if each.__name__ not in self.lesson.names]
        return [source for source in map(source_of, [self.function, *helpers]) if source]

    def _unwritten(self) -> Attempt:
        """Describe a missing answer, and look for it under another name."""
        similar, confused = self._similar_name(), self._exercise_in_its_place()
        source = source_of(self.namespace.variables.get(similar or confused))
        return Attempt(
            obstacle="undefined" if self.function is None else "stub",
            similar_name=similar,
            confused_with=confused,
            sources=[source] if source else [],
        )

    def _similar_name(self) -> str:
        """Return the name of a function of theirs that is this exercise's, misspelt, or ""."""
        names = (*self.lesson.names, self.exercise.name)
        for name, value in list(self.namespace.variables.items()):
            is_another = is_learners(value) and name not in names
            if is_another and _closest_name(name, names) == self.exercise.name:
                return name
        return ""

    def _exercise_in_its_place(self) -> str:
        """Return the name of another exercise whose `def` stands where this one's should, or "".

        If this exercise is undefined, any other that has two `def`s counts too.
        """
        others = [name for name in self.lesson.names if name != self.exercise.name]
        for name in others:
            if intended_exercise(self.namespace.variables.get(name), self.lesson) is self.exercise:
                return name
        duplicated = [name for name in others if name in self.namespace.duplicated]
        return duplicated[0] if duplicated and self.function is None else ""


def intended_exercise(function: object, lesson: Lesson) -> Exercise | None:
    """Return the exercise that a misnamed function was meant as, going by its docstring or cell.

    It is None if the function looks rightly named.
    """
    if not inspect.isfunction(function):
        return None
    checked = re.findall(r"\bcheck\(\W*(\w+)", cell_of(function))
    for other in (each for each in lesson.exercises if each.kind == "code"):
        is_in_its_cell = other.name in checked and function.__name__ not in checked
        has_its_task = function.__doc__ == str(text_of(other.model).task)
        if other.name != function.__name__ and (is_in_its_cell or has_its_task):
            return other
    return None
