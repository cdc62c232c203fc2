"""`NAME_ID_assignsubmission_file`, as a folder or a prefix. The default group has no id."""

import re
from collections.abc import Iterator, Sequence

from lessons.grading.intake.students import Student, matches

PART = re.compile(r"(?P<label>(?P<name>.+?)(_(?P<id>\d+))?)_assignsubmission_(?P<kind>[a-z]+)")
BLIND = re.compile(r"Participante?|Partecipante|Teilnehmer\S*")


def read(paths: Sequence[str]) -> Iterator[tuple[str, Student]]:
    found = dict(matches(PART, paths))
    # Blind marking puts one translated word for every name.
    names, labels = ({part[group] for part in found.values()} for group in ("name", "label"))
    one_word_for_all = len(names) == 1 < len(labels) and " " not in min(names)
    for path, part in found.items():
        blind = one_word_for_all or bool(BLIND.fullmatch(part["name"]))
        is_text = part["kind"] != "file" and not path.lower().endswith(".ipynb")
        student = Student(
            part["label" if blind else "name"],
            f"Moodle {part['label']}",
            "Moodle",
            part["id"] or "",
            anonymous=blind,
            label=part["label"],
            is_aside=is_text,
            note="They also wrote an online text." if is_text else "",
        )
        yield path, student
