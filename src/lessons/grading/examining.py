"""Grades one notebook: runs it, again without whatever killed the kernel, and judges it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lessons import language
from lessons.catalogue import LESSONS
from lessons.checking.attempt import Attempt
from lessons.checking.exercise import Exercise
from lessons.checking.judging import judge
from lessons.checking.observing import Problem
from lessons.checking.source import model_code
from lessons.checking.verdict import Status, Verdict
from lessons.grading import notes
from lessons.grading.blame import Blame
from lessons.grading.handins import HandIn
from lessons.grading.kernel import Event, run_job
from lessons.language import Message

MOST_SECONDS = 300
RESTARTS_BEFORE_HURRYING = 3
MOST_FAILED_STARTS = 3


@dataclass
class Examination:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)
    language: str = language.ENGLISH
    cause: str = ""  # Why there are no verdicts.


def examine(handin: HandIn, scratch_root: str | None) -> Examination:
    if handin.cause:
        return Examination(cause=handin.cause)
    exercises = [exercise for name in handin.lessons for exercise in LESSONS[name].exercises]
    job = {"cells": handin.cells, "exercises": [exercise.name for exercise in exercises]}
    blame, began, failed_starts = Blame(), time.monotonic(), 0
    while time.monotonic() - began < MOST_SECONDS:
        hurry = len(blame.culprits) >= RESTARTS_BEFORE_HURRYING
        events, mishap = run_job(job | {"skip": blame.left_out}, scratch_root, hurry)
        if not mishap:
            return _judge_all(handin, exercises, events, blame)
        if events:
            blame.assign(mishap, events)
        elif (failed_starts := failed_starts + 1) == MOST_FAILED_STARTS:
            return Examination(cause="No kernel would start. This is not the student's fault.")
    return Examination(cause=f"The notebook was still hanging after {MOST_SECONDS} s, the limit.")


def _judge_all(
    handin: HandIn,
    exercises: Sequence[Exercise],
    events: Sequence[Event],
    blame: Blame,
) -> Examination:
    attempts = {e["tried"]: Attempt.from_json(e["attempt"]) for e in events if "tried" in e}
    unparsed = {e["unparsed"]: Problem(**e["problem"]) for e in events if "unparsed" in e}
    spoken = next(event["language"] for event in events if "language" in event)
    result = Examination(language=spoken if spoken in language.available() else language.ENGLISH)
    for exercise in exercises:
        name = exercise.name
        if name in blame.culprits:
            problem = Problem("slow" if blame.culprits[name] == "time" else "crash")
            attempts[name] = Attempt(problem=problem)
        elif name in unparsed and not attempts[name].started:
            attempts[name] = replace(attempts[name], problem=unparsed[name])
        if _passes(exercise, attempts.get(f"in Jupyter {name}")):
            attempts[name] = attempts[f"in Jupyter {name}"]
        verdict = result.verdicts[name] = judge(exercise, attempts[name])
        result.notes += notes.about_answer(verdict, attempts[name])
        if verdict.status is not Status.PASS and _passes(exercise, attempts.get(f"earlier {name}")):
            result.notes.append(notes.overwritten(name))
    with language.speaking(result.language):
        for lesson in (LESSONS[name] for name in handin.lessons):
            if all(attempts[each.name].code == model_code(each.model) for each in lesson.exercises):
                result.notes.append(notes.OUR_SOLUTION)
    result.notes += [*blame.notes, *notes.about_cells([e for e in events if "note" in e])]
    return result


def _passes(exercise: Exercise, attempt: Attempt | None) -> bool:
    return attempt is not None and judge(exercise, attempt).status is Status.PASS
