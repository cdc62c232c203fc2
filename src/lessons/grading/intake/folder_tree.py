"""Works out whose each file is when no platform's ids say so: from folders and typed names.

In doubt, two files are taken to be different students', so that no sheet holds another's work.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from lessons.checking.running.values import shared_prefix_length
from lessons.grading.intake.students import COPY_NUMBER, EXTENSIONS, Owners, Student, stem, words

HANDOUT = re.compile(r"(?i)[ _-]*0\d_(start_here|annalyn|virtual_pet|sorry|race)[ _-]*")
# Words that describe the work. What is left of a file's or folder's name may be a person's.
WORK_WORD = re.compile(
    r"annalyn|virtual|pet|sorry|race|start|here|python|jupyter|lessons?|notebooks?|my|of|the|it|v"
    r"|(home|course)?works?|hw|assignments?|exercises?|tasks?|labs?|projects?|solutions?|answers?"
    r"|submissions?|submitted|hand|handins?|downloads?|files?|folder|course|untitled|build|dist"
    r"|late|final|old|new|copy|backup|draft|fixed|again|try|attempt|version|week|part|test|stuff"
    r"|compit[oi]|eserciz[io]+|lezion[ei]|consegn[ae]|copia|finale|ritardo|vecchi[oa]|nuov[oa]|in|di"
    r"|from|by|e?mail(ed)?|inbox|attachments?|allegati|resubmissions?|main|master|others?|misc"
    r"|(mon|tues|wednes|thurs|fri)day|(lune|marte|mercole|giove|vener)di|students?|studenti|alunni"
    r"|biology|maths?|science|physics|computing|coding|informatica|matematica|scienze|fisica"
)
GROUP_WORD = "period|section|class|classe|group|gruppo|team|sezione|block|year|grade"
GROUP_NAME = re.compile(rf"(?i)^({GROUP_WORD})\b|\b({GROUP_WORD}) ?(\d|\w\b)|^\d\w\b(?! \w+ \w)")
MAX_REPEATS = 3  # More notebooks of one lesson than this, side by side, are a class's.
UNNAMED = "Unnamed: neither the notebook nor its path says whose it is."


@dataclass(frozen=True)
class UnclaimedFile:
    """A file that no platform recognised, with the clues to whose it is."""

    path: str
    typed_name: str
    lessons: Sequence[str]

    @property
    def parts(self) -> list[str]:
        return self.path.split("/")


def could_be_a_name(part: str) -> bool:
    """Whether a file's or folder's name may be a person's, unlike `homework` or `Period 1`."""
    if GROUP_NAME.search(part.replace("_", " ")) and not EXTENSIONS.search(part):
        return False
    own_words = [word for word in words(_label(part)) if not WORK_WORD.fullmatch(word)]
    return any(not re.fullmatch(r"\d\d?|20\d\d", word) for word in own_words)


class FolderTree:
    """A tree of files, searched from the top for the folders that are each one student's."""

    def __init__(self, files: Sequence[UnclaimedFile]) -> None:
        self._files = files
        self._outer_folders = shared_prefix_length([file.parts[:-1] for file in files])
        self._folders_with_label = defaultdict(set)
        for file in files:
            for depth, part in enumerate(file.parts):
                self._folders_with_label[_label(part)].add(tuple(file.parts[:depth]))

    def find_owners(self) -> Owners:
        """Yield the path of each file in the tree, with its student.

        An empty folder is left out, unless it is or lies in one student's folder.
        """
        return self._search(self._files, 0)

    def _search(self, files: Sequence[UnclaimedFile], depth: int) -> Owners:
        """Yield the path and student of each file under one folder, which is `depth` levels down.

        A subfolder is one student's if its name could be a person's, and it does not seem to hold
        several people's work. Any other subfolder is searched in turn.
        """
        subfolders, loose_files = defaultdict(list), []
        for file in files:
            if len(file.parts) > depth + 1:
                subfolders[file.parts[depth]].append(file)
            elif not file.path.endswith("/"):
                loose_files.append(file)
        for name, inside in subfolders.items():
            if could_be_a_name(name) and not self._holds_several_students(inside, depth):
                # Of nested folders that all hold the same files, a full name is the best label.
                end = shared_prefix_length([file.parts[:-1] for file in inside])
                names = filter(could_be_a_name, inside[0].parts[depth:end])
                label = max(map(_label, names), key=_is_full_name)
                yield from self._one_student(inside, label, "/".join(inside[0].parts[: depth + 1]))
            else:
                yield from self._search(inside, depth + 1)
        yield from self._owners_of_loose_files(loose_files)

    def _holds_several_students(self, files: Sequence[UnclaimedFile], depth: int) -> bool:
        """Whether the folder at this depth of the files' paths seems to have several people's work.

        The names typed in the notebooks decide, if they can. Otherwise the signs are numbered
        copies, several people's names on the paths inside, and too many notebooks of one lesson.
        """
        folder = _label(files[0].parts[depth])
        is_outer = depth < self._outer_folders  # It holds the whole download.
        work = [file for file in files if file.lessons]
        # The names typed into the notebooks are the best evidence.
        typed = [file.typed_name for file in files if file.typed_name]
        all_fit_the_folder = all(_fits_label(name, folder) for name in typed)
        if not all_fit_the_folder and not _could_be_one_person(typed):
            return True
        if typed and (all_fit_the_folder or len(typed) == len(work) > 1):
            return False
        # A browser numbers the files that a teacher saves from several students.
        has_copies = any(COPY_NUMBER.search(EXTENSIONS.sub("", file.path)) for file in files)
        if has_copies and (typed or is_outer):
            return True
        # Beside other subfolders, an empty one may be a student who handed nothing in.
        if not any(len(file.parts) == depth + 2 for file in work):
            work += [file for file in files if file.path.endswith("/")]
        inner = {file.path: _first_other_name(file.parts[depth + 1 :], folder) for file in files}
        names = {inner[file.path] for file in work or files} - {""}
        # A name that is in several folders, such as `camp`, is the work's and not a person's.
        personal = [name for name in names if len(self._folders_with_label[name]) == 1]
        if len(personal) > 1 or (is_outer and len(files) > 1 and names):
            return True
        for lesson in {lesson for file in work for lesson in file.lessons}:
            repeats = [file for file in work if lesson in file.lessons]
            has_several_names = len({inner[file.path] for file in repeats}) > 1
            side_by_side = max(Counter(tuple(file.parts[:-1]) for file in repeats).values())
            if has_several_names or side_by_side > (1 if is_outer else MAX_REPEATS):
                return True
        return False

    def _owners_of_loose_files(self, files: Sequence[UnclaimedFile]) -> Owners:
        """Yield the path and student of files that lie side by side in no one student's folder.

        Files are one student's if they bear the same person's name, their typed names agree, and no
        lesson comes twice. A file with no clue to its owner becomes a student named after its path.
        """
        google_names = _google_classroom_names([file.parts[-1] for file in files])
        groups = defaultdict(list)
        for file in files:
            name = file.parts[-1]
            if name in google_names or could_be_a_name(name):
                groups[google_names.get(name) or _label(name), ""].append(file)
            else:
                has_full_name = len(words(file.typed_name)) > 1
                groups["", file.typed_name if has_full_name else file.path].append(file)
        for (label, _tiebreak), group in groups.items():
            lessons = [lesson for file in group for lesson in file.lessons]
            typed = [file.typed_name for file in group]
            is_one_student = len(lessons) == len(set(lessons)) and _could_be_one_person(typed)
            students_files = [group] if is_one_student else [[file] for file in group]
            for own in students_files:
                first = own[0]
                if label or first.typed_name:
                    platform = "Google Classroom" if first.parts[-1] in google_names else ""
                    yield from self._one_student(own, label, first.path, platform)
                else:
                    name = EXTENSIONS.sub("", "/".join(first.parts[self._outer_folders :]))
                    yield first.path, Student(name, first.path, note=UNNAMED)

    def _one_student(
        self, files: Sequence[UnclaimedFile], label: str, key: str, platform: str = ""
    ) -> Owners:
        """Yield each file's path with one student, named by the longest typed name or else `label`.

        `label`, the file's or folder's name, wins on a platform, or if it is a full name and the
        typed one fits it or labels other work. A typed name that does not fit a full name gets a
        note.
        """
        typed = max((file.typed_name for file in files), key=len)
        name, note = typed or label, ""
        # A typed name that is also another file's or folder's was probably copied with the work.
        label_says_more = _fits_label(typed, label) or typed in self._folders_with_label
        if platform or (_is_full_name(label) and label_says_more):
            name = label
        if _is_full_name(label) and not _fits_label(typed, label):
            note = f"The notebook says {typed}, but it was filed under {label}."
        for file in files:
            yield file.path, Student(name, key, platform, filed_as=label, note=note)


def _google_classroom_names(file_names: Sequence[str]) -> dict[str, str]:
    """Map each `NAME - FILE` or `FILE - NAME` to its NAME, if at least half have that form.

    Google Classroom names files so. It gives no ids, and so has no module in `platforms`.
    """
    split = {file: stem(file).split(" - ") for file in file_names if " - " in file}
    if not split or 2 * len(split) < len(file_names):
        return {}
    # The end that differs more between the files is the likelier to hold the names.
    firsts = {parts[0] for parts in split.values() if could_be_a_name(parts[0])}
    lasts = {parts[-1] for parts in split.values() if could_be_a_name(parts[-1])}
    ends = (0, -1) if len(firsts) >= len(lasts) else (-1, 0)
    # But what most of the files have is the assignment's title, at whichever end it is.
    counts = Counter(part for parts in split.values() for part in set(parts))
    highest = max(counts.values())
    titles = {part for part in counts if counts[part] == highest and 2 * highest > len(split)}
    names = {}
    for file, parts in split.items():
        if candidates := [parts[end] for end in ends if could_be_a_name(parts[end])]:
            names[file] = min(candidates, key=lambda part: part in titles)
    return names


def _label(part: str) -> str:
    """Return a file's or folder's name without its extension and the handout's name."""
    return HANDOUT.sub(" ", stem(part)).strip(" _-")


def _fits_label(typed: str, label: str) -> bool:
    """Whether a typed name may be that of the person whom a file or folder is named after.

    `Maria` and `Mariella Rossi` fit `Maria Rossi`, but `Ugo Rossi` does not fit `Rossi`.
    """
    typed_words, label_words = set(words(typed)), set(words(label))
    return typed_words <= label_words or (bool(typed_words & label_words) and _is_full_name(label))


def _first_other_name(parts: Sequence[str], folder: str) -> str:
    """Return the first of `parts` that could be a name and shares no word with `folder`, or ""."""
    for label in map(_label, filter(could_be_a_name, parts)):
        if len(label) > 1 and set(words(label)).isdisjoint(words(folder)):
            return label
    return ""


def _is_full_name(label: str) -> bool:
    """Whether a label looks like a first name and a surname, and not like a user name."""
    own_words = [word for word in words(label) if not WORK_WORD.fullmatch(word)]
    return len(own_words) > 1 and not re.search(r"[\d_]", label)


def _could_be_one_person(names: Sequence[str]) -> bool:
    """Whether every name is a part of the longest, as `Maria` is of `Maria Rossi`."""
    word_sets = [set(words(name)) for name in names]
    longest = max(word_sets, key=len, default=set[str]())
    return all(each <= longest for each in word_sets)
