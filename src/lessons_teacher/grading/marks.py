"""The teacher's own marks: reads marks files, applies them, and offers one to fill in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from lessons.checking.exercise import Lesson, total_of
from lessons.checking.result import Result, Status
from lessons.checking.running.values import closest_name, escape_controls
from lessons.language import UserError
from lessons_teacher.grading.intake.handins import HandIn
from lessons_teacher.grading.intake.students import Student, name_orders, names_agree, one_line
from lessons_teacher.grading.notes import note
from lessons_teacher.grading.platforms.roster import read_records
from lessons_teacher.grading.reports.destinations import is_a_gradebook
from lessons_teacher.grading.reports.gradebook import comparable_text, unescaped
from lessons_teacher.grading.results import Grade, Mark, Row, by_student, card_for

OUR_NAME = re.compile(r"-marks(-\d+)?\.(csv|xlsx)$")  # After the name of the file's gradebook.
COLUMNS = ["student", "exercise", "points"]
SAMPLE = 8  # So many students stand for their class in a file's `made_for` column.
# A student's key, the lesson, the exercise, and the answer or file that was marked. The exercise
# is "" for the whole score, and the last is "" for a mark that holds whatever they handed in.
Key = tuple[str, str, str, str]


@dataclass(frozen=True)
class OwnMark:
    """One row of the file. With no points, it only adds a comment."""

    points: float | None
    comment: str


class OwnMarks:
    """The rows of some marks files. Reading one raises UserError for any row that is not clear.

    `paths` were given by --marks. Of the files `beside_gradebook`, only those that were made for
    this class and lesson are used. `lessons` are the ones being graded, and `known` has every
    exercise, whatever --only says.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        beside_gradebook: Sequence[Path],
        handins: Sequence[HandIn],
        lessons: Mapping[str, Lesson],
        known: Mapping[str, Lesson],
    ) -> None:
        self._lessons = lessons
        self._left_out = _clues_in(known) - _clues_in(lessons)  # By --only.
        self._students = students_by_clue(handins)
        self._everyone = {handin.student.key: handin.student for handin in handins}.values()
        self._files = {comparable_text(handin.file) for handin in handins}
        self._handed_in: dict[str, set[str]] = defaultdict(set)  # Each student's lessons.
        for handin in handins:
            self._handed_in[handin.student.key] |= lessons.keys() & handin.lessons
        self._listed: dict[Key, Path] = {}  # The rows that are still to be filled in.
        self.remarks: list[str] = []
        # The marks that were given by --marks come first, and so prevail.
        self._marks = [self._read({path: _read_marks(path) for path in paths})]
        ours = [each for each in beside_gradebook if not any(map(each.samefile, paths))]
        self._marks.append(self._read(dict(self._those_for_this_class(ours, handins))))

    def _those_for_this_class(
        self, paths: Sequence[Path], handins: Sequence[HandIn]
    ) -> Iterator[tuple[Path, list[dict[str, str]]]]:
        """Yield each file that was made for these hand-ins, with its rows, and add remarks."""
        for path in paths:
            records = _read_marks(path)
            filled = [each for each in records if each["points"] or each["comment"]]
            why_not = _why_not_for(records, handins)
            if filled and why_not:
                advice = "To use it all the same, give it to --marks."
                self.remarks.append(one_line(f"{path} was not used: {why_not}. {advice}"))
            elif filled:
                self.remarks.append(f"Your marks in {path} were used.")
            if why_not:
                continue
            for record in filled:
                try:
                    if record.get("answer") and not self._is_left_out(record):
                        self._parse(record | {"points": ""})
                except ValueError as mistake:  # That hand-in may have been taken out.
                    self.remarks.append(f"Not used: {_about_row(path, record, mistake)}")
                    records.remove(record)
            yield path, records

    def _read(self, files: Mapping[Path, Sequence[Mapping[str, str]]]) -> dict[Key, OwnMark]:
        marks: dict[Key, OwnMark] = {}
        mistakes = []
        for path, records in files.items():
            for record in (each for each in records if not self._is_left_out(each)):
                if not record["points"]:
                    self._listed |= {key: path for key in [self._key_if_any(record)] if key}
                if not record["points"] and not record["comment"]:
                    continue
                try:
                    key, mark = self._parse(record)
                    if marks.setdefault(key, mark) != mark:
                        raise ValueError("an earlier row says something else about that answer.")
                except ValueError as mistake:
                    mistakes.append(_about_row(path, record, mistake))
        if mistakes:
            raise UserError("\n".join(mistakes[:20]))
        return marks

    def _is_left_out(self, record: Mapping[str, str]) -> bool:
        return record["exercise"].casefold() in self._left_out

    def _key_if_any(self, record: Mapping[str, str]) -> Key | None:
        try:
            return self._parse({**record, "points": ""})[0]
        except ValueError:
            return None

    def _parse(self, record: Mapping[str, str]) -> tuple[Key, OwnMark]:
        """Return one row's mark, or raise ValueError to say what is wrong with the row."""
        points, comment = record["points"].replace(",", "."), record["comment"]
        if points and not re.fullmatch(r"\d+\.?\d*|\.\d+", points):
            raise ValueError("the points must be a number, from 0 up.")
        if points.isdecimal() and comment.isdecimal():
            raise ValueError(f"if that is {points}.{comment}, a comma has split it. Use a dot.")
        key = self._student_named(record["student"]).key
        lesson, exercise = self._exercise_named(record["exercise"], key)
        possible = {each.name: each.points for each in lesson.exercises} | {"": lesson.points}
        if points and float(points) > possible[exercise]:
            raise ValueError(f"that is more than the {possible[exercise]} that it is worth.")
        mark = OwnMark(total_of([float(points)]) if points else None, escape_controls(comment))
        answer = _comparable_answer(record.get("answer", "")) if exercise else ""
        clue = comparable_text(record["student"])
        file = clue if clue in self._files else ""
        return (key, lesson.name, exercise, answer or file), mark

    def _student_named(self, clue: str) -> Student:
        students = list(self._students.get(comparable_text(clue), {}).values())
        students = students or [each for each in self._everyone if _is_called(each, clue)]
        if not students:
            names = sorted({each.name for each in self._everyone if names_agree(clue, each.name)})
            advice = f" Did you mean {' or '.join(names)}?" if names else ""
            raise ValueError(
                f"no student who handed something in has that name, id or e-mail.{advice}"
            )
        if len(students) > 1:
            raise ValueError(
                f"{len(students)} students match. Give their platform_id, e-mail or file, as the "
                "gradebook has it."
            )
        return students[0]

    def _exercise_named(self, given: str, student_key: str) -> tuple[Lesson, str]:
        """Return the lesson and the exercise that a cell names. For a whole score, that is "".

        Raises ValueError if it names nothing that the student handed in, or several things.
        """
        # A hand-in that could not be read has no lesson, and so may be any that the class did.
        theirs = self._handed_in[student_key] or set().union(*self._handed_in.values())
        options = defaultdict(list)
        for lesson in sorted(theirs):
            for clue in ("", lesson):
                options[clue.casefold()].append((self._lessons[lesson], ""))
        for lesson in sorted(self._handed_in[student_key]):
            for name in self._lessons[lesson].names:
                for clue in (name, f"{lesson}.{name}"):
                    options[clue.casefold()].append((self._lessons[lesson], name))
        found = options.get(given.casefold(), [])
        if not found and given.partition(":")[0].casefold() in filter(None, options):
            raise ValueError("a part has no mark of its own. Give the whole exercise its points.")
        if not found:
            near = closest_name(given, filter(None, options))
            advice = f" Did you mean {near}?" if near else ""
            raise ValueError(f"this student handed in no exercise of that name.{advice}")
        if len(found) > 1:
            choices = " or ".join(f"{lesson.name}.{name}".rstrip(".") for lesson, name in found)
            raise ValueError(f"it could be several things. As the exercise, write {choices}.")
        return found[0]

    def apply(self, row: Row) -> Row:
        """Return a copy of a gradebook row, with the teacher's marks and comments in it.

        A mark applies to each of the student's hand-ins of that lesson, unless it names another
        answer or file. If none of their files holds a lesson that is being graded, the row takes
        the one that the teacher scored.
        """
        grade, student = row.grade, row.handin.student
        if not self._handed_in[student.key]:
            marked = (each for each in self._lessons if self._mark_for(_keys_of(row, each, "")))
            grade = replace(grade, lesson=next(marked, grade.lesson))
        marks, notes = {}, list(grade.notes)
        for name, mark in grade.marks.items():
            keys = _keys_of(row, grade.lesson, name)
            own = self._mark_for(keys)
            marks[name] = _marked(name, mark, own, grade)
            if not own and any(key[:3] == keys[0][:3] for key in chain(*self._marks)):
                notes.append(note("mark-not-used", name))
        whole = None
        if own := self._mark_for(_keys_of(row, grade.lesson, "")):
            unchanged = Mark(Status.MARKED.value, out_of=self._lessons[grade.lesson].points)
            whole = _marked("", unchanged, own, grade)
        for name in grade.unmarked if whole and whole.is_teachers else ():
            if marks[name].status == Status.TO_MARK:  # Its card must not promise a mark of its own.
                card = card_for(Result(name, Status.TO_MARK), grade.language)
                marks[name] = replace(marks[name], card=card)
        return Row(row.handin, replace(grade, marks=marks, whole=whole, notes=notes))

    def _mark_for(self, keys: Sequence[Key]) -> OwnMark | None:
        """Return the first points under these keys, with any comments that were given alone."""
        found = [marks[key] for marks in self._marks for key in keys if key in marks]
        scored = [each for each in found if each.points is not None][:1]
        used = scored + [each for each in found if each.points is None]
        comment = " ".join(filter(None, (each.comment for each in used)))
        return OwnMark(used[0].points, comment) if used else None

    def still_to_mark(self, rows: Sequence[Row]) -> tuple[list[Path], list[dict[str, object]]]:
        """Return the files that list unmarked answers, and the rows of a new file for the rest."""
        files, records = {}, dict[Key, dict[str, object]]()
        for results in by_student(rows):
            student, lessons = results.student, {row.grade.lesson for row in results.rows}
            for row, name in [(r, name) for r in results.rows for name in r.grade.unmarked]:
                keys, mark = _keys_of(row, row.grade.lesson, name), row.grade.marks[name]
                if listed := [self._listed[key] for key in keys if key in self._listed]:
                    files[listed[0]] = True
                    continue
                clues = filter(None, (student.name, student.id, row.handin.file))
                unique = (clue for clue in clues if len(self._students[comparable_text(clue)]) == 1)
                exercise = name if len(lessons) == 1 else f"{row.grade.lesson}.{name}"
                record: dict[str, object] = {
                    "student": next(unique, student.name),
                    "exercise": exercise,
                }
                record |= {"points": "", "comment": ""}
                records[keys[-1]] = record | {"out_of": mark.out_of, "answer": mark.code}
        in_order = sorted(records.values(), key=lambda record: str(record["exercise"]))
        lessons = {key[1] for key in records}
        theirs = by_student([row for row in rows if row.grade.lesson in lessons])
        sample = [each.student.id or each.student.name for each in theirs[:SAMPLE]]
        made_for = f"{' '.join(sorted(lessons))}: {' | '.join(sample)}"
        return list(files), [record | {"made_for": made_for} for record in in_order]


def _read_marks(path: Path) -> list[dict[str, str]]:
    """Return a marks file's rows. Each has a `comment`, even if that column is `Comments`."""
    return [
        record | {"comment": next((record[t] for t in record if t.startswith("comment")), "")}
        for record in read_records(path, COLUMNS)
    ]


def _why_not_for(records: Sequence[Mapping[str, str]], handins: Sequence[HandIn]) -> str:
    """Say why a marks file is not for these hand-ins, or return "" if it is.

    Its `made_for` column names lessons and some students, as in `quiz: Ann | Bo`. Three in four of
    those students must have handed in those lessons. One name alone does not show a class, so then
    an answer must be the same too.
    """
    made_for = next(filter(None, (each.get("made for") for each in records)), "")
    lessons, _colon, sample = unescaped(made_for).partition(": ")
    if not sample:
        return "it has no `made_for` column, to say which class it is for"
    if not {*lessons.split()} <= {lesson for each in handins for lesson in each.lessons}:
        return f"it was made for {lessons}"
    here = [each.student for each in handins if {*lessons.split()} & {*each.lessons}]
    clues = sample.split(" | ")
    found = [clue for clue in clues if any(clue == s.id or _is_called(s, clue) for s in here)]
    if 4 * len(found) < 3 * len(clues):
        return f"it was made for other students' {lessons}"
    if len(clues) == 1 and not _has_an_answer_from(records, handins):
        return "its one student has another answer here, and so may be a namesake"
    return ""


def _has_an_answer_from(records: Sequence[Mapping[str, str]], handins: Sequence[HandIn]) -> bool:
    """Whether any answer in a marks file is among what was written in these hand-ins."""
    prose = " ".join(text for handin in handins for text in handin.prose.values())
    written = " ".join(map(comparable_text, _as_saved(prose)))
    return any(comparable_text(r["answer"]) in written for r in records if r.get("answer"))


def _is_called(student: Student, name: str) -> bool:
    """Whether a name is this student's, however a roster has respelt it: `leeann` as Ann Lee."""
    return bool(name_orders(name) & name_orders(student.name))


def _about_row(path: Path, record: Mapping[str, str], mistake: ValueError) -> str:
    row = ", ".join(record[title] for title in COLUMNS)
    return one_line(f"{path}, the row `{row}`: {mistake}")


def _clues_in(lessons: Mapping[str, Lesson]) -> set[str]:
    """Return, in lower case, every way to name one of these lessons or their exercises."""
    pairs = [(lesson, name) for lesson in lessons for name in lessons[lesson].names]
    return {clue.casefold() for pair in pairs for clue in (*pair, ".".join(pair))}


def _marked(exercise: str, mark: Mark, own: OwnMark | None, grade: Grade) -> Mark:
    """Return an exercise's mark with the teacher's points and comment, where `own` has them.

    Points also turn a written answer from "to mark" to "marked", with a new card.
    """
    if own is None:
        return mark
    if own.points is None:
        return replace(mark, comment=own.comment)
    if mark.status == Status.TO_MARK:
        result = Result(exercise, Status.MARKED)
        card = card_for(result, grade.language)
        mark = replace(mark, status=Status.MARKED.value, message=str(result), card=card)
    topic = mark.topic if own.points < mark.out_of else ""  # Full marks leave nothing to teach.
    return replace(mark, points=own.points, is_teachers=True, comment=own.comment, topic=topic)


def students_by_clue(handins: Sequence[HandIn]) -> dict[str, dict[str, Student]]:
    """Map each name, id, e-mail address and file to the students who have it, by their keys."""
    students: dict[str, dict[str, Student]] = defaultdict(dict)
    for handin in handins:
        student = handin.student
        for clue in filter(None, (student.name, student.id, student.email, handin.file)):
            students[comparable_text(clue)][student.key] = student
    return students


def marks_files_of(gradebook: Path) -> list[Path]:
    """List the marks files that were made beside a gradebook."""
    files = filter(Path.is_file, gradebook.parent.glob("*-marks*"))
    ours = [each for each in files if OUR_NAME.sub("", each.name) == gradebook.stem]
    return sorted(each for each in ours if not is_a_gradebook(each))


def _keys_of(row: Row, lesson: str, exercise: str) -> list[Key]:
    """Return the keys under which a mark for one answer may be filed, the strongest first.

    A row that the teacher added, with no answer in it, corrects one that we made.
    """
    text = row.grade.marks[exercise].code if exercise else ""
    answers = _as_saved(text) if text else []
    places = dict.fromkeys(map(_comparable_answer, [row.handin.file, "", *answers]))
    return [(row.handin.student.key, lesson, exercise, each) for each in places]


def _as_saved(text: str) -> list[str]:
    """Return a text as Excel may save it, with `?` for what Windows-1252 lacks, and as it is."""
    return [text.encode("cp1252", "replace").decode("cp1252"), text]


def _comparable_answer(text: str) -> str:
    return comparable_text(text[:30_000])  # A spreadsheet's cell holds little more.
