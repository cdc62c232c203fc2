"""Grades hand-ins. A lesson's grade is the best score that its notebook shows at one moment."""

import queue
import re
import threading
import traceback
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from lessons import language
from lessons.checking.compare import with_hidden_cases
from lessons.checking.exercise import Exercise, Lesson, total_of
from lessons.checking.judge import judge
from lessons.checking.result import Attempt, Result, Status
from lessons.checking.running.values import escape_controls, shorten
from lessons.grading import notes
from lessons.grading.intake.handins import HandIn
from lessons.grading.own_lessons import OwnLesson
from lessons.grading.results import Grade, Mark, as_html, card_for, in_english, ungraded
from lessons.grading.runner.limits import MAX_SECONDS
from lessons.grading.runner.protocol import END, Job, Record, Remark, Snapshot, Tried
from lessons.grading.runner.supervisor import Runner, SkipList
from lessons.language import UserError, _

HOOK_ERROR = "For the lesson's author:"
PROGRESS_CELLS = 3  # The last ones that call `progress()` count.
PASSED_HIDDEN = _("Your code passed every test, the hidden ones too.")
FAILED_HIDDEN = _(
    "Your code passed the tests that you can see, but not all of the hidden ones. Read the "
    "task again: which cases have you not thought of?"
)
_random_lock = threading.Lock()  # Cases and model answers may use `random`, which threads share.


@dataclass(frozen=True)
class Moment:
    """A notebook's answers at one `progress()` or at its end, each with its result."""

    snapshot: Snapshot
    answers: dict[str, tuple[Attempt, Result]]
    score: float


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
    """Grade a lesson, and again with its hidden cases if it has some and any exercise passed.

    The second run decides the points for code. The notes come from the first, which never met a
    hidden case. If the second run gives no score, the grade has none.
    """
    job = Job(handin.cells, lesson.name, lesson.names, handin.language)
    if not isinstance(lesson, OwnLesson):
        return _grade(job, handin, lesson, runner)
    public = _grade(replace(job, packed=lesson.packed), handin, lesson, runner)
    has_a_pass = any(mark.status == Status.PASS for mark in public.marks.values())
    if not lesson.packed_with_hidden_inputs or not has_a_pass:
        return public
    job = replace(job, packed=lesson.packed_with_hidden_inputs, is_hidden=True)
    with _random_lock:
        exercises = [with_hidden_cases(each) for each in lesson.exercises]
    whole = _grade(job, handin, replace(lesson, exercises=exercises), runner)
    if whole.cause:
        return whole
    marks = {each.name: _final_mark(each, public, whole) for each in lesson.exercises}
    hook_errors = [note for note in whole.notes if note.startswith(HOOK_ERROR)]
    all_notes = list(dict.fromkeys([*public.notes, *hook_errors]))
    return replace(public, marks=marks, notes=all_notes)


def _final_mark(exercise: Exercise, without_hidden: Grade, with_hidden: Grade) -> Mark:
    """Return an exercise's final mark, from the grades without hidden cases and with them.

    Code that passed either run gets the status and points of the second, on a card that reveals no
    hidden case. Any other exercise keeps its first mark.
    """
    public, whole = without_hidden.marks[exercise.name], with_hidden.marks[exercise.name]
    if exercise.kind != "code" or Status.PASS not in (public.status, whole.status):
        return public
    story = PASSED_HIDDEN if whole.status == Status.PASS else FAILED_HIDDEN
    card = card_for(Result(exercise.name, Status(whole.status), [story]), without_hidden.language)
    messages = " ".join(whole.message.splitlines()[1:])
    topic = "" if whole.status == Status.PASS else f"On a hidden test: {messages}"
    return replace(whole, card=card, code=public.code, topic=topic)


def _grade(job: Job, handin: HandIn, lesson: Lesson, runner: Runner) -> Grade:
    """Run a notebook, and grade it at the `progress()` call, or the end, where it scores best.

    If errors may have cost points, it is run again past them, and the better run counts. Written
    answers are taken as they last stood. If it hangs before any such point, it has no score.
    """
    skips, written = SkipList(), [each for each in lesson.exercises if each.kind == "written"]
    full_marks = total_of(each.points for each in lesson.exercises if each not in written)
    records = runner.run(job, skips)
    moments = _moments(records, lesson)
    if not moments:
        cause = _("The notebook was still hanging after {most} s, the limit.", most=MAX_SECONDS)
        return Grade.withheld(lesson.name, cause, handin.language)
    last = moments[-1]
    perfect = (moment for moment in moments if moment.score == full_marks)
    best = next(perfect, None) or max(reversed(moments), key=lambda moment: moment.score)
    messages = []
    if last.snapshot.cell != END:
        messages = [notes.never_ended(best.snapshot.cell)]
    elif last.score < best.score:
        messages = [notes.lower_at_the_end(best.snapshot.cell, last.score)]
    if best.score < full_marks and last.snapshot.could_differ:
        again = runner.run(replace(job, forgiving=True), skips)
        forgiven = max([best, *reversed(_moments(again, lesson))], key=lambda moment: moment.score)
        if forgiven is not best:
            messages, best, records = [notes.forgiven(best.score)], forgiven, again

    # Prose earns nothing at any moment, so its last version counts.
    best = replace(best, answers=best.answers | {e.name: last.answers[e.name] for e in written})

    chosen = best.snapshot.language
    student_language = chosen if chosen in language.available() else language.ENGLISH
    remarks = [each for each in records if isinstance(each, Remark)]
    with language.speaking(student_language):
        messages += notes.about_answers(lesson, best.answers, handin, best.snapshot.begun)
        messages += notes.about_cells(remarks, handin)
    html = [as_html(note, student_language) for note in messages]
    marks = {
        each.name: _mark(each, *best.answers[each.name], handin, student_language)
        for each in lesson.exercises
    }
    hook_errors = [
        f"{HOOK_ERROR} in {name}, {error}. The card does without it."
        for name, (_attempt, result) in best.answers.items()
        for error in result.errors
    ]
    for_teacher = [*map(in_english, messages), *hook_errors]
    return Grade(lesson.name, marks, for_teacher, html, student_language)


def _moments(records: Sequence[Record], lesson: Lesson) -> list[Moment]:
    """Judge the attempts that a notebook's process sent, and return the moments that count.

    Those are the end, and the `progress()` calls in the last PROGRESS_CELLS cells that made one.
    """
    exercises = {exercise.name: exercise for exercise in lesson.exercises}
    moments, answers = [], {}
    for record in records:
        if isinstance(record, Tried):
            with _random_lock:
                result = judge(exercises[record.exercise], record.attempt, lesson)
            answers[record.exercise] = (record.attempt, result)
        elif isinstance(record, Snapshot):
            passed = [name for name in answers if answers[name][1].status is Status.PASS]
            score = total_of(exercises[name].points for name in passed)
            moments.append(Moment(record, dict(answers), score))
    cells = [*sorted({moment.snapshot.cell for moment in moments} - {END})[-PROGRESS_CELLS:], END]
    return [moment for moment in moments if moment.snapshot.cell in cells]


def _mark(
    exercise: Exercise, attempt: Attempt, result: Result, handin: HandIn, student_language: str
) -> Mark:
    """Turn one exercise's result into a mark: all of its points for a pass, and otherwise none.

    The mark has English text for the teacher, and a card in the student's language. A written
    answer that has any text is left for the teacher to mark, even if its cell failed.
    """
    code = _answer_as_text(exercise, attempt, handin)
    if exercise.kind == "written" and code and result.status is not Status.TO_MARK:
        result = Result(exercise.name, Status.TO_MARK)  # Its cell is red, but a person can read it.
    card = card_for(result, student_language)
    with language.speaking(language.ENGLISH):
        message, topic = str(result), notes.topic(result)
    diagnosis = next((said.id for said in result.diagnoses if said.id), None)
    line = escape_controls(result.locations[0].line.strip()) if result.locations else ""
    status = result.status.value
    points = exercise.points if result.status is Status.PASS else 0
    message, topic, code = map(escape_controls, (message, topic, code))
    return Mark(
        status, message, diagnosis, line or None, topic, card, code, points, exercise.points
    )


def _answer_as_text(exercise: Exercise, attempt: Attempt, handin: HandIn) -> str:
    """Return an answer's code or prose. If Python could not read it, return its whole cell.

    Code is cut to 5,000 characters. An answer that is missing, or prose with no words, gives "".
    """
    name = exercise.name
    definition = rf"\b(def|class) {name}\b" if exercise.kind == "code" else rf"(?m)^{name} *="
    cell = "".join([code for _number, code in handin.cells if re.search(definition, code)][-1:])
    if exercise.kind != "written":
        return shorten(attempt.code or cell, 5_000)
    if attempt.observations:
        return str(attempt.observations[0].value).strip()
    words = set(re.findall(r"[^\W_]+", cell)) - {"r", "check", *exercise.name.split("_")}
    return cell if words else ""
