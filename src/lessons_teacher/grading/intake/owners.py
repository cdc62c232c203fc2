"""Works out whose each file is when no platform's id says so. docs/platforms.md has the rules.

In doubt, two files are taken to be different students', so that no sheet holds another's work.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

from lessons import catalogue, folders
from lessons.checking.running.values import shared_prefix_length
from lessons_teacher.grading.intake.students import (
    EXTENSIONS,
    Owners,
    Student,
    letters,
    name_key,
    name_orders,
    names_agree,
    stem,
    words,
)


@dataclass(frozen=True)
class UnclaimedFile:
    """A file that no platform recognised, with the clues to whose it is."""

    path: str
    typed_name: str
    lessons: Sequence[str]
    language: str
    is_untouched: bool

    @property
    def parts(self) -> list[str]:
        return self.path.split("/")


class FolderTree:
    """A tree of files, searched from the top for what is each one student's.

    `roster` has the class's names, if they are known. `lessons` are those that may be handed in.
    """

    def __init__(
        self, files: Sequence[UnclaimedFile], roster: Sequence[str], lessons: Collection[str]
    ) -> None:
        self._files, self._roster = files, Counter(roster)
        self._outer_folders = shared_prefix_length([file.parts[:-1] for file in files])
        ours = "|".join(["start_here", *catalogue.NAMES])
        handouts = [rf"0\d_(?:{ours})", *({*lessons} - {*catalogue.NAMES}), *folders.NEWER_NAMES]
        self._handout = re.compile(rf"(?i)(?<![^\W\d_])(?:{'|'.join(handouts)})(?![^\W\d_])")

    def find_owners(self) -> Owners:
        """Yield the path of each file in the tree, with its student.

        An empty folder is left out, unless it is or lies in one student's folder.
        """
        others, listed = [], defaultdict(list)
        for file in self._files:
            found = enumerate(self._on_roster(part, file.typed_name) for part in file.parts)
            depth, name = next((each for each in found if each[1]), (0, ""))
            if not name:
                others.append(file)
            else:  # Namesakes on the roster are told apart by their folders or files.
                place = "/".join(file.parts[: depth + 1]) if self._roster[name] > 1 else ""
                listed[name, place].append(file)
        for (name, place), files in listed.items():
            yield from _owned(files, Student(name, f"roster {name} {place}"))
        yield from self._search(others, 0)

    def _on_roster(self, part: str, typed: str) -> str:
        """Return the one name on the roster that a file's or folder's name holds, or else "".

        `Ann Lee final` is Ann Lee's, but `Mary Ann Lee` is not, if that name is typed in it too.
        """
        label = self._label(part)
        exact = [name for name in self._roster if letters(label) in name_orders(name)]
        has_two_words = (name for name in self._roster if len(words(name)) > 1)
        own = {word for word in words(typed) if word in words(label) and word[2:].isalpha()}
        names = exact or [n for n in has_two_words if own <= {*words(n)} <= {*words(label)}]
        return names[0] if len(set(map(name_key, names))) == 1 else ""

    def _search(self, files: Sequence[UnclaimedFile], depth: int) -> Owners:
        """Yield the path and student of each file under a folder that is `depth` levels down."""
        subfolders, loose_files = defaultdict(list), []
        for file in files:
            if len(file.parts) > depth + 1:
                subfolders[file.parts[depth]].append(file)
            elif not file.path.endswith("/"):
                loose_files.append(file)
        for name, inside in subfolders.items():
            if label := self._owner_of(inside, depth):
                yield from _owned(
                    inside, Student(label, "/".join([*inside[0].parts[:depth], name]))
                )
            else:
                yield from self._search(inside, depth + 1)
        yield from self._owners_of_loose_files(loose_files)

    def _owner_of(self, files: Sequence[UnclaimedFile], depth: int) -> str:
        """Return the student's name if the folder at this depth is one student's, or else ""."""
        label = self._label(files[0].parts[depth])
        typed = [file.typed_name for file in files if file.typed_name]
        if typed and all({*words(name)} <= {*words(label)} for name in typed):
            return label
        if depth >= self._outer_folders:
            return label if self._is_one_students(files) else ""
        # The folder around the whole download is a class's, unless nothing speaks for that.
        lessons = [lesson for file in files for lesson in file.lessons]
        is_named_inside = any(self._own_label(file) not in ("", label) for file in files)
        are_alike = all(names_agree(*pair) for pair in combinations(typed, 2))
        are_alike |= name_key(label) in map(name_key, typed)
        return (
            label if len(lessons) == len({*lessons}) and are_alike and not is_named_inside else ""
        )

    def _is_one_students(self, files: Sequence[UnclaimedFile]) -> bool:
        """Whether no two of these files are notebooks of one lesson, unless they are repeats."""

        def clash(first: UnclaimedFile, second: UnclaimedFile) -> bool:
            # Maria Rossi and Maria Verdi may both have typed only `Maria`.
            labels = {name_key(self._own_label(each)) for each in (first, second)} - {""}
            is_repeat = names_agree(first.typed_name, second.typed_name) and len(labels) < 2
            # A copy of the course has a blank handout in each language, and a solutions folder.
            has_blank = first.is_untouched or second.is_untouched
            editions = {(each.language, "solutions" in each.parts) for each in (first, second)}
            return not is_repeat and not (has_blank and len(editions) > 1)

        pairs = combinations([file for file in files if file.lessons], 2)
        return not any({*a.lessons} & {*b.lessons} and clash(a, b) for a, b in pairs)

    def _own_label(self, file: UnclaimedFile) -> str:
        """Return the first name on a file's path that agrees with the one typed in it, or ""."""
        return next(
            (x for x in map(self._label, file.parts) if names_agree(file.typed_name, x)), ""
        )

    def _owners_of_loose_files(self, files: Sequence[UnclaimedFile]) -> Owners:
        """Yield the path and student of files that lie side by side in no one student's folder."""
        labels = {file.path: self._label(file.parts[-1]) for file in files}
        # Google Classroom writes `NAME - FILE` or `FILE - NAME`. The part that most have is FILE.
        halves = [half for label in {*labels.values()} for half in label.split(" - ")]
        titles = {
            half for half, n in Counter(halves).items() if 2 * n > len({*labels.values()}) > 1
        }
        groups = defaultdict(list)
        for file in files:
            label = labels[file.path]
            label = " - ".join(half for half in label.split(" - ") if half not in titles) or label
            is_at_the_top = not any(map(self._label, file.parts[self._outer_folders : -1]))
            name = label or (file.typed_name if is_at_the_top else "")
            groups[name_key(name) or name].append((name, file))
        for members in groups.values():
            group = [file for _name, file in members]
            is_one = members[0][0] and self._is_one_students(group)
            for name, file in members[:1] if is_one else members:
                path = EXTENSIONS.sub("", "/".join(file.parts[self._outer_folders :]))
                student = Student(name or path, file.path, note="" if name else "unnamed")
                yield from _owned(group if is_one else [file], student)

    def _label(self, part: str) -> str:
        """Return a file's or folder's name without its extension and the handout's name."""
        return self._handout.sub(" ", stem(part)).strip(" _-")


def _owned(files: Sequence[UnclaimedFile], student: Student) -> Owners:
    return ((file.path, student) for file in files)
