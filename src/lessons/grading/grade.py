"""A lesson's grade is the best score that its notebook shows at one moment."""

import queue
import threading
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace

from lessons import language
from lessons.checking.attempt import Attempt
from lessons.checking.exercise import Lesson
from lessons.checking.judge import judge
from lessons.checking.result import Result, Status
from lessons.checking.running.values import escape_controls, shorten
from lessons.grading import notes
from lessons.grading.intake.handins import HandIn
from lessons.grading.own_lessons import OwnLesson
from lessons.grading.results import Grade, Mark, as_html, in_english, ungraded
from lessons.grading.runner.protocol import END, Job, Record, Remark, Snapshot, Tried
from lessons.grading.runner.supervisor import MAX_SECONDS, Runner, SkipList
from lessons.jupyter.rendering import render
from lessons.language import UserError, _

PROGRESS_CELLS = 3  # The last ones that call `progress()` count.
PASSED_HIDDEN = _("Your function passed every test, the hidden ones too.")
FAILED_HIDDEN = _(
    "Your function passed the tests that you can see, but not all of the hidden ones. Read the "
    "task again: which cases have you not thought of?"
)
_one_at_a_time = threading.Lock()  # Cases and model answers may use `random`, which threads share.


@dataclass(frozen=True)
class Moment:
    snapshot: Snapshot
    answers: dict[str, tuple[Attempt, Result]]

    @property
    def score(self) -> int:
        return sum(verdict.status is Status.PASS for _attempt, verdict in self.answers.values())


def grade_class(
    handins: Sequence[HandIn], lessons: Mapping[str, Lesson], workers: int
) -> Generator[list[Grade]]:
    """In the hand-ins' order. Each worker is a thread here, with a server of its own."""
    idle: queue.LifoQueue[Runner] = queue.LifoQueue()

    def work(handin: HandIn) -> list[Grade]:
        runner = idle.get()
        try:
            return grade_one(handin, lessons, runner)
        finally:
            idle.put(runner)

    with ExitStack() as stack:
        runners = [stack.enter_context(Runner()) for _worker in range(workers)]
        pool = stack.enter_context(ThreadPoolExecutor(workers))
        for runner in runners:
            idle.put(runner)
            stack.callback(setattr, runner, "stopped", True)
        yield from pool.map(work, handins)


def grade_one(
    handin: HandIn, lessons: Mapping[str, Lesson], runner: Runner | None = None
) -> list[Grade]:
    if handin.cause:
        return ungraded(handin, handin.cause)
    here = [lessons[name] for name in handin.lessons if name in lessons]
    if not here:
        return ungraded(handin, _("This notebook is of another lesson than the one that was set."))
    if runner is None:
        with Runner() as runner:
            return grade_one(handin, lessons, runner)
    try:
        return [_with_any_hidden_cases(handin, lesson, runner) for lesson in here]
    except OSError as error:
        raise UserError(f"Cannot run a notebook: {error}.") from error
    except UserError:
        raise
    except Exception as error:  # One notebook never spoils another, even by a fault of ours.
        return ungraded(
            handin, _("The grader failed on this notebook: `{error}`", error=repr(error))
        )


def _with_any_hidden_cases(handin: HandIn, lesson: Lesson, runner: Runner) -> Grade:
    """All that the student reads comes from a run that never met a hidden case."""
    job = Job(handin.cells, lesson.name, [each.name for each in lesson.exercises], handin.language)
    if not isinstance(lesson, OwnLesson):
        return _grade(job, handin, lesson, runner)
    public = _grade(replace(job, packed=lesson.public), handin, lesson, runner)
    if not lesson.with_hidden_inputs or not public.score:
        return public
    job = replace(job, packed=lesson.with_hidden_inputs, is_hidden=True)
    with _one_at_a_time:
        exercises = [each.with_hidden_cases for each in lesson.exercises]
    whole = _grade(job, handin, replace(lesson, exercises=exercises), runner)
    marks = {
        name: _with_its_hidden_part(name, public.marks[name], mark, public.language)
        for name, mark in whole.marks.items()
    }
    notes_html = whole.notes_html if whole.cause else public.notes_html
    return replace(whole, marks=marks, notes_html=notes_html, language=public.language)


def _with_its_hidden_part(name: str, public: Mark, whole: Mark, spoken: str) -> Mark:
    if Status.PASS not in (public.status, whole.status):
        return public
    story = PASSED_HIDDEN if whole.status == Status.PASS else FAILED_HIDDEN
    with language.speaking(spoken):
        card = render("widgets/verdict.html", verdict=Result(name, Status(whole.status), [story]))
    told = " ".join(whole.message.splitlines()[1:])
    topic = "" if whole.status == Status.PASS else f"On a hidden test: {told}"
    return replace(whole, card=card, code=public.code, topic=topic)


def _grade(job: Job, handin: HandIn, lesson: Lesson, runner: Runner) -> Grade:
    blame, full_marks = SkipList(), len(lesson.exercises)
    records = runner.run(job, blame)
    moments = _moments(records, lesson)
    if not moments:
        cause = _("The notebook was still hanging after {most} s, the limit.", most=MAX_SECONDS)
        return Grade.withheld(lesson.name, cause, handin.language)
    last = moments[-1]
    perfect = (moment for moment in moments if moment.score == full_marks)
    best = next(perfect, None) or max(reversed(moments), key=lambda moment: moment.score)
    told = []
    if last.snapshot.cell != END:
        told = [notes.never_ended(best.snapshot.cell)]
    elif last.score < best.score:
        told = [notes.lower_at_the_end(best.snapshot.cell, last.score)]
    if best.score < full_marks and last.snapshot.could_differ:
        again = runner.run(replace(job, forgiving=True), blame)
        forgiven = max([best, *reversed(_moments(again, lesson))], key=lambda moment: moment.score)
        if forgiven is not best:
            told, best, records = [notes.forgiven(best.score)], forgiven, again

    spoken = best.snapshot.language if best.snapshot.language in language.available() else "en"
    with language.speaking(spoken):
        told += notes.about_answers(lesson, best.answers, handin, best.snapshot.begun)
        told += notes.about_cells([each for each in records if isinstance(each, Remark)], handin)
    html = [as_html(note, spoken) for note in told]
    marks = {name: _mark(*answer, handin, spoken) for name, answer in best.answers.items()}
    return Grade(lesson.name, marks, list(map(in_english, told)), html, spoken)


def _moments(records: Sequence[Record], lesson: Lesson) -> list[Moment]:
    exercises = {exercise.name: exercise for exercise in lesson.exercises}
    moments, answers = [], {}
    for record in records:
        if isinstance(record, Tried):
            with _one_at_a_time:
                verdict = judge(exercises[record.exercise], record.attempt)
            answers[record.exercise] = (record.attempt, verdict)
        elif isinstance(record, Snapshot):
            moments.append(Moment(record, dict(answers)))
    cells = [*sorted({moment.snapshot.cell for moment in moments} - {END})[-PROGRESS_CELLS:], END]
    return [moment for moment in moments if moment.snapshot.cell in cells]


def _mark(attempt: Attempt, verdict: Result, handin: HandIn, spoken: str) -> Mark:
    with language.speaking(spoken):
        card = render("widgets/verdict.html", verdict=verdict)
    with language.speaking(language.ENGLISH):
        message, topic = str(verdict), notes.topic(verdict)
    diagnosis = next((said.id for said in verdict.diagnoses if said.id), None)
    line = escape_controls(verdict.places[0].line.strip()) if verdict.places else ""
    status = verdict.status.value
    # An answer that Python could not read has no code of its own, but its cell has.
    cells = [code for _number, code in handin.cells if f"def {verdict.exercise}" in code]
    code = shorten(attempt.code or "".join(cells[-1:]), 5_000)
    message, topic, card, code = map(escape_controls, (message, topic, card, code))
    return Mark(status, message, diagnosis, line or None, topic, card, code)
