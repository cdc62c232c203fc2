"""Grades hand-ins. Each answer is judged on its own text."""

import queue
import re
import threading
import traceback
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from lessons import language
from lessons.checking.compare import answer_key, with_hidden_cases
from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.judge import judge
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.source import BLANK
from lessons.checking.running.values import escape_controls, shorten
from lessons.language import UserError, _
from lessons_teacher.grading import findings
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.intake.students import one_line
from lessons_teacher.grading.notes import note
from lessons_teacher.grading.own_lessons import OwnLesson
from lessons_teacher.grading.results import Grade, Mark, as_html, card_for, in_english, ungraded
from lessons_teacher.grading.runner.protocol import Job
from lessons_teacher.grading.runner.supervisor import Runner

PASSED_HIDDEN = _("Your code passed every test, the hidden ones too.")
FAILED_HIDDEN = _(
    "Your code passed the tests that you can see, but not all of the hidden ones. Read the "
    "task again: which cases have you not thought of?"
)
PART_FAILED_HIDDEN = _("A part that passed the tests that you can see failed a hidden one.")
_random_lock = threading.Lock()  # Cases and model answers may use `random`, which threads share.


class Graders(ExitStack):
    """Grades several hand-ins at once. Use it in a `with` statement."""

    def __init__(self, lessons: Mapping[str, Lesson], workers: int) -> None:
        super().__init__()
        self._lessons = lessons
        self._idle: queue.LifoQueue[Runner] = queue.LifoQueue()
        runners = [self.enter_context(Runner()) for _worker in range(workers)]
        self._pool = ThreadPoolExecutor(workers)
        self.callback(self._pool.shutdown, cancel_futures=True)
        for runner in runners:
            self._idle.put(runner)
            self.callback(setattr, runner, "stopped", True)

    def submit(self, handin: HandIn) -> Future[list[Grade]]:
        """Begin to grade a hand-in, as soon as a worker is free."""
        return self._pool.submit(self._grade, handin)

    def _grade(self, handin: HandIn) -> list[Grade]:
        runner = self._idle.get()
        try:
            return grade_one(handin, self._lessons, runner)
        finally:
            self._idle.put(runner)


def grade_one(
    handin: HandIn, lessons: Mapping[str, Lesson], runner: Runner | None = None
) -> list[Grade]:
    """Run a hand-in, and return its grade for each of `lessons` that it holds.

    If it is unreadable, holds none of them or trips the grader, the grades have a cause and no
    score. Raises UserError only if no notebook could be run at all, as on a full disk.
    """
    if handin.cause:
        return ungraded(handin, handin.cause)
    here = [lessons[name] for name in handin.lessons if name in lessons]
    if not here:
        return ungraded(handin, _("This notebook is of another lesson than the one that was set."))
    if runner is None:
        with Runner() as runner:
            return grade_one(handin, lessons, runner)
    try:
        return [_grade_lesson(handin, lesson, runner) for lesson in here]
    except OSError as error:
        raise UserError(f"Cannot run a notebook: {error}.") from error
    except UserError:
        raise
    except Exception as error:  # One notebook never spoils another, even by a fault of ours.
        cause = _("The grader failed on this notebook: `{error}`", error=_where(error))
        return ungraded(handin, cause)


def _where(error: Exception) -> str:
    """Name an exception and its line, but not its message, which could quote a hidden case."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"


def _grade_lesson(handin: HandIn, lesson: Lesson, runner: Runner) -> Grade:
    """Grade one lesson. A new process then tries the hidden cases, on answers that have points.

    The cards and the notes come from the first process, which never meets a hidden case.
    """
    spoken = handin.language if handin.language in language.available() else language.ENGLISH
    packed = lesson.packed if isinstance(lesson, OwnLesson) else ""
    job = Job([code for _number, code in handin.cells], lesson.name, lesson.names, packed)
    attempts = runner.run(job)
    results = {each.name: _judge(each, attempts[each.name], lesson) for each in lesson.exercises}
    remarks = []
    for name in filter(handin.prose.__contains__, lesson.names):
        attempts[name], results[name], rest = _with_prose(attempts[name], results[name], handin)
        remarks += [note("more-prose", name, rest)] if rest else []
    marks = {
        each.name: _mark(each, attempts[each.name], results[each.name], spoken)
        for each in lesson.exercises
    }
    errors = [(name, error) for name, result in results.items() for error in result.errors]
    to_try = [
        each
        for each in lesson.exercises
        if each.hidden and (marks[each.name].points or marks[each.name].status == Status.PASS)
    ]
    if isinstance(lesson, OwnLesson) and to_try:
        names = [each.name for each in to_try]
        hidden = runner.run(replace(job, exercises=names, hidden=lesson.packed_with_hidden_inputs))
        for each in to_try:
            with _random_lock:
                whole = with_hidden_cases(each)
            result = _judge(whole, hidden[each.name], lesson)
            marks[each.name] = _hidden_mark(
                each, attempts[each.name], results[each.name], result, spoken
            )
            errors += [(each.name, error) for error in result.errors]
    with language.speaking(spoken):
        on_answers = findings.about_answers(lesson, attempts, results, handin)
        on_cells = findings.about_cells(handin)
    notes = [note("answer", in_english(each)) for each in on_answers]
    notes += [note("unreadable-cell", in_english(each)) for each in on_cells]
    notes += [*remarks, *(note("author", *each) for each in dict.fromkeys(errors))]
    for_student = [as_html(each, spoken) for each in [*on_answers, *on_cells]]
    return Grade(lesson.name, marks, notes, for_student, spoken)


def _with_prose(attempt: Attempt, result: Result, handin: HandIn) -> tuple[Attempt, Result, str]:
    """Return a written answer, with the student's prose in its place if its string holds none.

    If the string does hold an answer, the third item is any other prose that stands by it.
    """
    prose = handin.prose[result.exercise]
    answer = str(attempt.observations[0].value).strip() if attempt.observations else ""
    if answer and answer != BLANK:
        typed = re.split(r"\n\s*\n", attempt.text)
        rest = [each for each in prose.split("\n\n") if not any(each in part for part in typed)]
        return attempt, result, one_line(shorten(" ".join(rest), 2_000))
    if not prose:
        return attempt, result, ""
    return Attempt(text=prose), Result(result.exercise, Status.TO_MARK), ""


def _judge(exercise: Exercise, attempt: Attempt, lesson: Lesson) -> Result:
    with _random_lock:
        if attempt.is_like_the_model:
            attempt = replace(attempt, observations=answer_key(exercise).observations)
        return judge(exercise, attempt, lesson)


def _hidden_mark(
    exercise: Exercise, attempt: Attempt, public: Result, hidden: Result, student_language: str
) -> Mark:
    """Return a mark from the hidden cases too, with a card that reveals none of them."""
    parts = list(map(min, public.parts, hidden.parts))
    if public.status is not Status.PASS:
        tips = [] if parts == public.parts else [PART_FAILED_HIDDEN]
        shown = replace(public, parts=parts, tips=[*public.tips, *tips])
        return _mark(exercise, attempt, shown, student_language)
    mark = _mark(exercise, attempt, hidden, student_language)
    story = PASSED_HIDDEN if hidden.status is Status.PASS else FAILED_HIDDEN
    card = card_for(Result(exercise.name, hidden.status, [story], parts=parts), student_language)
    what = mark.message.split("\n", 1 + len(parts))[-1]
    topic = "" if hidden.status is Status.PASS else f"On a hidden test: {what}"
    return replace(mark, card=card, topic=topic)


def _mark(exercise: Exercise, attempt: Attempt, result: Result, student_language: str) -> Mark:
    """Turn one exercise's result into a mark: its status, its points and its card.

    The mark has English text for the teacher, and a card in the student's language. A written
    answer that has any text is left for the teacher to mark, even if its cell failed.
    """
    code = _answer_as_text(exercise, attempt)
    if exercise.kind == "written" and code and result.status is not Status.TO_MARK:
        result = Result(exercise.name, Status.TO_MARK)  # Its cell is red, but a person can read it.
    card = card_for(result, student_language)
    with language.speaking(language.ENGLISH):
        message, topic = str(result), findings.topic(result, exercise)
    diagnosis = next((said.id for said in result.diagnoses if said.id), None)
    line = escape_controls(result.locations[0].line.strip()) if result.locations else ""
    status = result.status.value
    points = result.points_of(exercise)
    message, topic, code = map(escape_controls, (message, topic, code))
    return Mark(
        status,
        message,
        diagnosis,
        line or None,
        topic,
        card,
        code,
        points,
        exercise.points,
        result.parts,
    )


def _answer_as_text(exercise: Exercise, attempt: Attempt) -> str:
    """Return the code that was judged, cut to 5,000 characters, or a written answer's prose."""
    if exercise.kind != "written":
        return shorten(attempt.text, 5_000)
    return str(attempt.observations[0].value).strip() if attempt.observations else attempt.text
