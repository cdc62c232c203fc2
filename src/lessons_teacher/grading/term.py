"""`lessons term`: joins several gradebooks into one table, with a row for each student."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from statistics import mode, multimode

from lessons.checking.exercise import total_of
from lessons.language import UserError
from lessons_teacher.grading.intake.students import name_key, names_agree, one_line
from lessons_teacher.grading.marks import OUR_NAME
from lessons_teacher.grading.platforms.roster import parse_number, read_records, simplify
from lessons_teacher.grading.reports import destinations
from lessons_teacher.grading.reports.gradebook import as_spreadsheet, unescaped
from lessons_teacher.saving import save_all

OWN_COLUMNS = ("student", "total", "out_of", "percent", "e-mail", "notes")
# What a teacher calls a row that they add under the students, in a spreadsheet.
SUMMARY_ROW = re.compile(r"(class )?(|totals?|totale|sum|somma|average|mean|median?|mediana)")


# How these notes begin in a gradebook of formats 1 to 3, which has no column for their kinds.
STORED_NOTES = {
    "repeat-or-namesake": r"Another hand-in has this name\.|Repeated: \d+ hand-ins",
    "to-mark": r"The score is not complete\.",
    "unnamed": "Unnamed:",
}


@dataclass(eq=False)
class Result:
    """One student's part of one gradebook."""

    column: str  # The gradebook's, in the term's table.
    name: str
    email: str
    scores: dict[str, float] = field(default_factory=dict)  # The best in each lesson.
    maxima: dict[str, float] = field(default_factory=dict)  # Of those lessons.
    is_complete: bool = True  # No written answer is still to be marked.
    is_named: bool = True


def write_term(
    gradebooks: Sequence[Path], destination: Path, weights: Sequence[str] = ()
) -> Iterator[str]:
    """Join the gradebooks into one table at `destination`, and yield lines for the teacher.

    Each of `weights` is like `hw1=20`. Nothing happens until it is iterated. Raises UserError for
    files or weights that cannot be used.
    """
    # `hw*.csv` also matches the marks files that lie beside the gradebooks.
    gradebooks = [each for each in gradebooks if not _is_a_marks_file(each)] or gradebooks
    for path in gradebooks:
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
        if sum(map(path.samefile, filter(Path.exists, [*gradebooks, destination]))) > 1:
            raise UserError(f"{path} is named twice. Each file has one part to play.")
        if twins := [each for each in gradebooks if each != path == each.with_suffix(path.suffix)]:
            raise UserError(f"{path} and {twins[0]} may be one gradebook. Give one, or rename one.")
    destinations.check_destinations({"--gradebook": destination}, [])
    if destinations.is_a_gradebook(destination):
        raise UserError(f"--gradebook would overwrite {destination}. Give it another name.")
    columns = _column_titles(gradebooks)
    results = list(chain(*map(_read, gradebooks, columns)))
    students = _join(results)
    # A student who handed in an extra lesson, or one too few, must not set the class's maximum.
    totals = [(each.column, total_of(each.maxima.values())) for each in results if each.maxima]
    maxima = {
        c: max(multimode(n for column, n in totals if column == c), default=0) for c in columns
    }
    shares = _read_weights(weights, columns)
    records = [_record(each, maxima, shares, _lookalikes(each, students)) for each in students]
    if not records:
        raise UserError("These gradebooks have no students.")
    records.sort(key=lambda record: str(record["student"]).casefold())
    yield from save_all([(destination, as_spreadsheet(records, destination))])
    yield from (one_line(f"{r['student']}: {r['notes']}") for r in records if r["notes"])
    yield f"Students: {len(records)}. The term's table: {destination}"


def _read_weights(weights: Sequence[str], columns: Sequence[str]) -> dict[str, float]:
    """Return each gradebook's weight, or none. Raises UserError if only some have one."""
    pairs = [each.rpartition("=") for each in weights]
    given = {
        re.sub(r"\.(csv|xlsx)$", "", name): number.rstrip("%") for name, _sign, number in pairs
    }
    found = {c: given.get(re.sub(r"\.(csv|xlsx)$", "", c), "") for c in columns}
    are_numbers = all(re.fullmatch(r"\d+([.,]\d+)?", number) for number in found.values())
    shares = {column: parse_number(number) for column, number in found.items()}
    if weights and not (are_numbers and len(weights) == len(columns) and any(shares.values())):
        example = " ".join(f"--weight {column}=1" for column in columns)
        raise UserError(f"Give each gradebook one weight, like this: {example}")
    return shares if weights else {}


def _is_a_marks_file(path: Path) -> bool:
    return bool(OUR_NAME.search(path.name)) and not destinations.is_a_gradebook(path)


def _column_titles(gradebooks: Sequence[Path]) -> list[str]:
    """Return the files' names, or as much of their paths as it takes to tell them apart."""
    titles = [path.stem for path in gradebooks]
    if len({*titles, *OWN_COLUMNS}) == len(titles) + len(OWN_COLUMNS):
        return titles
    shared = os.path.commonpath([path.resolve().parent for path in gradebooks])
    return [path.resolve().relative_to(shared).as_posix() for path in gradebooks]


def _read(path: Path, column: str) -> list[Result]:
    """Read a gradebook, and return a result for each student, with their best score per lesson.

    Namesakes are kept apart by their id or file, and an added row of totals is passed over.
    Raises UserError for a missing column, or a score that is not a number.
    """
    results: dict[object, Result] = {}
    rows = read_records(path, ["student", "lesson", "score"])
    usual_lesson = mode([row["lesson"] for row in rows if row["lesson"]] or [""])
    for number, row in enumerate(rows):
        name, kinds, score = unescaped(row["student"]), _note_kinds(row), row["score"]
        if not row.get("file") and not row["lesson"] and SUMMARY_ROW.fullmatch(simplify(name)):
            continue
        if score and not parse_number(score) and score.strip("0.,"):
            raise UserError(one_line(f"{path}: the score of {name}, `{score}`, is not a number."))
        is_in_doubt = "repeat-or-namesake" in kinds
        key = name, row.get("platform id") or (row.get("file", str(number)) if is_in_doubt else "")
        result = results.setdefault(key, Result(column, name, row.get("e mail", "").casefold()))
        lesson = row["lesson"] or usual_lesson  # A row that was added by hand may have none.
        if score and parse_number(score) >= result.scores.get(lesson, 0):
            result.scores[lesson] = parse_number(score)
            result.maxima[lesson] = parse_number(row.get("out of", ""))
        result.is_complete &= "to-mark" not in kinds
        result.is_named &= "unnamed" not in kinds
    return list(results.values())


def _note_kinds(row: Mapping[str, str]) -> list[str]:
    """Return the kinds of a gradebook row's notes."""
    if "note kinds" in row:
        return row["note kinds"].split()
    notes = row.get("notes", "").split(" | ")
    return [kind for kind, start in STORED_NOTES.items() if any(re.match(start, n) for n in notes)]


def _join(results: Sequence[Result]) -> list[list[Result]]:
    """Group the results by student: by e-mail, and then by a name that only one student has.

    Two results from the same gradebook are never joined, even if they share an address.
    """
    by_name, students = defaultdict(list), defaultdict(list)
    for result in results:
        by_name[name_key(result.name)].append(result)
    for name, namesakes in by_name.items():
        emails = {each.email for each in namesakes} - {""}
        is_once_in_each = len({each.column for each in namesakes}) == len(namesakes)
        are_named = all(each.is_named for each in namesakes)
        is_one_student = is_once_in_each and len(emails) <= 1 and are_named
        for result in namesakes:
            unless_emailed = min(emails, default=name) if is_one_student else result
            students[result.email or unless_emailed].append(result)
    # Two students of one gradebook can share an address, such as a parent's.
    joined = []
    for group in students.values():
        is_clear = len({each.column for each in group}) == len(group)
        joined += [group] if is_clear else [[each] for each in group]
    return joined


def _lookalikes(student: Sequence[Result], students: Sequence[Sequence[Result]]) -> list[str]:
    """Return the names of other rows that may be this student's: `Ed` beside `Ed Rossi`."""
    name, columns = student[0].name, {each.column for each in student}

    def may_be_theirs(other: Sequence[Result]) -> bool:
        fills_gaps = columns.isdisjoint(each.column for each in other)
        is_namesake = name_key(name) == name_key(other[0].name)
        return is_namesake or (fills_gaps and names_agree(name, other[0].name))

    return sorted(
        {each[0].name for each in students if each is not student and may_be_theirs(each)}
    )


def _record(
    student: Sequence[Result],
    maxima: Mapping[str, float],
    weights: Mapping[str, float],
    lookalikes: Sequence[str],
) -> dict[str, object]:
    """Return a student's row of the term's table. `maxima` has the class's, by column.

    The percentage is of all the points or, with weights, the weighted mean of the gradebooks'.
    """
    results = {each.column: each for each in student}
    scores = {c: total_of(each.scores.values()) for c, each in results.items() if each.scores}
    notes = [f"Another row, {name}, may be the same student." for name in lookalikes]
    for column in maxima:
        if column not in scores:
            notes.append(f"No {'score' if column in results else 'hand-in'} in {column}.")
        elif not results[column].is_complete:
            notes.append(f"Written answers in {column} are still to be marked.")
        elif len(results[column].scores) > 1:
            notes.append(f"{column} adds up {', '.join(results[column].scores)}.")
    out_of = {**maxima} | {
        c: max(maxima[c], total_of(r.maxima.values())) for c, r in results.items()
    }
    shares = {column: scores.get(column, 0) / most for column, most in out_of.items() if most}
    notes += [f"The score in {c} is above the maximum." for c in shares if shares[c] > 1]
    weights = weights or out_of
    mean = sum(weights[column] * share for column, share in shares.items())
    is_known = all(column in shares for column in out_of if weights[column] or scores.get(column))
    return {
        "student": student[-1].name,
        **{column: scores.get(column, "") for column in maxima},
        "total": total_of(scores.values()),
        "out_of": total_of(out_of.values()),
        "percent": round(100 * mean / sum(weights.values()), 1) if shares and is_known else "",
        **{f"{column} out of": most or "" for column, most in out_of.items()},
        **{
            f"{c} %": round(100 * shares[c], 1) if c in scores and c in shares else ""
            for c in maxima
        },
        "e-mail": max(each.email for each in student),
        "notes": " ".join(notes),
    }
