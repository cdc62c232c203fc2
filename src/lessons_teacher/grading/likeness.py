"""Notes for the teacher where two hand-ins are alike. They state a fact, and change no mark."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lessons.checking.exercise import Exercise, Lesson
from lessons.checking.result import Status
from lessons.checking.running.source import STRINGS_AND_COMMENTS, without_comments
from lessons.checking.running.values import shorten
from lessons_teacher.grading.intake.students import name_key, typed_name, words
from lessons_teacher.grading.notes import Note, note
from lessons_teacher.grading.results import Row

LONG_ANSWER = 60  # Names, numbers and signs. Shorter answers are often alike by nature.
LONG_COMMENT = 4  # Words.
MAX_NAMED = 5
PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]+\b[.,!?]?(?!\S)")  # Code has few that stand alone so.


def note_likeness(
    rows: Sequence[Row], lessons: Mapping[str, Lesson], absent: Sequence[str]
) -> None:
    """Add a note to each hand-in that has another student's typed name, wrong answer or comment.

    Short answers and comments do not count. `absent` has the names of the students who are on the
    roster, and handed nothing in.
    """
    names = {name_key(name) for name in [*absent, *(row.handin.student.name for row in rows)]}
    sharing: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in rows:
        typed = typed_name(row.handin.cells)
        is_their_own = set(words(typed)) <= set(words(row.handin.student.name))
        if not is_their_own and name_key(typed) in names - {name_key(row.handin.student.name)}:
            row.handin.notes = [each for each in row.handin.notes if each.kind != "other-name"]
            _add(row, note("copied-name", typed))
        for exercise in lessons[row.grade.lesson].exercises if row.grade.marks else ():
            for trait in set(_traits(row, exercise)):
                sharing[trait].append(row)
    for (kind, subject, _text), group in sorted(sharing.items()):
        students = {row.handin.student.key: row.handin.student.name for row in group}
        for row in group if len(students) > 1 else ():
            others = [name for key, name in students.items() if key != row.handin.student.key]
            more = f" and {len(others) - MAX_NAMED} more" if len(others) > MAX_NAMED else ""
            named = ", ".join(others[:MAX_NAMED])
            _add(row, note(kind, subject, named + more))


def _add(row: Row, new: Note) -> None:
    if new not in row.handin.notes:
        row.handin.notes.append(new)


def _traits(row: Row, exercise: Exercise) -> Iterator[tuple[str, str, str]]:
    """Yield a note's kind and subject, and the text, of each part that students rarely share.

    Those are wrong code of at least LONG_ANSWER tokens, and comments of at least LONG_COMMENT
    words that the lesson did not supply. Only code exercises have any.
    """
    mark = row.grade.marks[exercise.name]
    if exercise.kind != "code":
        return
    tokens = _tokens(mark.code)
    is_wrong = mark.status in (Status.WRONG, Status.ERROR) and tokens != _tokens(exercise.starter)
    if is_wrong and len(tokens) >= LONG_ANSWER:
        yield "same-answer", exercise.name, " ".join(tokens)
    # Only an answer's own cell is read, because the handout's other cells have comments too.
    for _number, cell in row.handin.cells:
        if re.search(rf"(?m)^(def|class|%%program) {exercise.name}\b", cell):
            pieces = STRINGS_AND_COMMENTS.findall(cell)
            comments = [piece.strip("# ") for piece in pieces if piece.startswith("#")]
            strings = [piece for piece in pieces if not piece.startswith("#")]
            given = " ".join(words(" ".join([exercise.solution, exercise.starter, *strings])))
            for comment in comments:
                is_prose = len(PLAIN_WORD.findall(comment)) >= LONG_COMMENT
                if is_prose and " ".join(words(comment)) not in given:
                    yield "same-comment", shorten(comment, 60), comment


def _tokens(code: str) -> list[str]:
    """Split code into names, numbers and signs, without its comments and docstrings."""
    return re.findall(r"""\w+|[^\w\s"']""", without_comments(code))
