"""Finds the level of a plain tree that tells students apart. In doubt, it keeps them apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lessons.grading.intake.platforms import google
from lessons.grading.intake.students import COPY, ENDINGS, Student, shared_start, stem, words

HANDOUT = re.compile(r"(?i)[ _-]*0\d_(start_here|annalyn|virtual_pet|sorry|race)[ _-]*")
# A name is what is left of a file's or folder's when these are taken out.
ABOUT_THE_WORK = re.compile(
    r"annalyn|virtual|pet|sorry|race|start|here|python|jupyter|lessons?|notebooks?|my|of|the|it|v"
    r"|(home|course)?works?|hw|assignments?|exercises?|tasks?|labs?|projects?|solutions?|answers?"
    r"|submissions?|submitted|hand|handins?|downloads?|files?|folder|course|untitled|build|dist"
    r"|late|final|old|new|copy|backup|draft|fixed|again|try|attempt|version|week|part|test|stuff"
    r"|compit[oi]|eserciz[io]+|lezion[ei]|consegn[ae]|copia|finale|ritardo|vecchi[oa]|nuov[oa]|in|di"
    r"|from|by|e?mail(ed)?|inbox|attachments?|allegati|resubmissions?|main|master|others?|misc"
    r"|(mon|tues|wednes|thurs|fri)day|(lune|marte|mercole|giove|vener)di|students?|studenti|alunni"
    r"|biology|maths?|science|physics|computing|coding|informatica|matematica|scienze|fisica"
)
GROUP = "period|section|class|classe|group|gruppo|team|sezione|block|year|grade"
ABOUT_A_GROUP = re.compile(rf"(?i)^({GROUP})\b|\b({GROUP}) ?(\d|\w\b)|^\d\w\b(?! \w+ \w)")
MOST_REPEATS = 3  # More notebooks of one lesson than this, side by side, are a class's.
UNNAMED = "Unnamed: neither the notebook nor its path says whose it is."


@dataclass(frozen=True)
class File:
    path: str
    typed_name: str
    lessons: Sequence[str]

    @property
    def parts(self) -> list[str]:
        return self.path.split("/")


def students_in(files: Sequence[File]) -> Iterator[tuple[str, Student]]:
    parents = defaultdict(set)
    for file in files:
        for depth, part in enumerate(file.parts):
            parents[_label(part)].add(tuple(file.parts[:depth]))
    common = {label for label, places in parents.items() if len(places) > 1}
    shared = shared_start([file.parts[:-1] for file in files])
    return _Tree(set(parents), common, shared).below(files, 0)


def is_a_name(part: str) -> bool:
    if ABOUT_A_GROUP.search(part.replace("_", " ")) and not ENDINGS.search(part):
        return False
    own = [word for word in words(_label(part)) if not ABOUT_THE_WORK.fullmatch(word)]
    return any(not re.fullmatch(r"\d\d?|20\d\d", word) for word in own)


@dataclass(frozen=True)
class _Tree:
    labels: set[str]
    common: set[str]  # Names that stand in several folders.
    shared: int  # How many folders go round the whole download.

    def below(self, files: Sequence[File], depth: int) -> Iterator[tuple[str, Student]]:
        folders = defaultdict(list)
        for file in files:
            if len(file.parts) > depth + 1:
                folders[file.parts[depth]].append(file)
        for name, inside in folders.items():
            if is_a_name(name) and not self._holds_several(inside, depth):
                chain = inside[0].parts[depth : shared_start([f.parts[:-1] for f in inside])]
                label = max(map(_label, filter(is_a_name, chain)), key=_is_full_name)
                yield from self._one_person(inside, label, "/".join(inside[0].parts[: depth + 1]))
            else:
                yield from self.below(inside, depth + 1)
        yield from self._loose([f for f in files if f.parts[depth:] == f.parts[-1:] != [""]])

    def _holds_several(self, files: Sequence[File], depth: int) -> bool:
        folder = _label(files[0].parts[depth])
        typed = [file.typed_name for file in files if file.typed_name]
        if not _agree(typed) and not all(_is_like(name, folder) for name in typed):
            return True
        works = [file for file in files if file.lessons]
        if typed and (len(typed) == len(works) > 1 or all(_is_like(n, folder) for n in typed)):
            return False
        has_copies = any(COPY.search(ENDINGS.sub("", file.path)) for file in files)
        if has_copies and (typed or depth < self.shared):  # A browser numbers what it saves.
            return True
        if not any(len(file.parts) == depth + 2 for file in works):
            works += [file for file in files if file.path.endswith("/")]
        inner = {file.path: _inner_name(file.parts[depth + 1 :], folder) for file in files}
        names = {inner[file.path] for file in works or files} - {""}
        if len(names - self.common) > 1 or (depth < self.shared and len(files) > 1 and names):
            return True
        for lesson in {lesson for file in works for lesson in file.lessons}:
            repeats = [file for file in works if lesson in file.lessons]
            side_by_side = max(Counter(tuple(file.parts[:-1]) for file in repeats).values())
            if len({inner[file.path] for file in repeats}) > 1 or side_by_side > MOST_REPEATS:
                return True
            if depth < self.shared and side_by_side > 1:
                return True
        return False

    def _loose(self, files: Sequence[File]) -> Iterator[tuple[str, Student]]:
        """Files side by side are one person's if they have one name, and no lesson twice."""
        from_google = google.names([file.parts[-1] for file in files], is_a_name)
        groups = defaultdict(list)
        for file in files:
            name = file.parts[-1]
            label = from_google.get(name) or (_label(name) if is_a_name(name) else "")
            full_name = file.typed_name if len(words(file.typed_name)) > 1 else ""
            groups[label, "" if label else full_name or file.path].append(file)
        for (label, _other), group in groups.items():
            lessons = [lesson for file in group for lesson in file.lessons]
            is_one = len(lessons) == len(set(lessons)) and _agree([f.typed_name for f in group])
            for own in [group] if is_one else [[file] for file in group]:
                if label or own[0].typed_name:
                    platform = "Google Classroom" if own[0].parts[-1] in from_google else ""
                    yield from self._one_person(own, label, own[0].path, platform)
                else:
                    name = ENDINGS.sub("", "/".join(own[0].parts[self.shared :]))
                    yield own[0].path, Student(name, own[0].path, note=UNNAMED)

    def _one_person(
        self, files: Sequence[File], label: str, key: str, platform: str = ""
    ) -> Iterator[tuple[str, Student]]:
        typed = max((file.typed_name for file in files), key=len)
        name, note = typed or label, ""
        if platform or (_is_full_name(label) and (_is_like(typed, label) or typed in self.labels)):
            name = label
        if typed and _is_full_name(label) and not _is_like(typed, label):
            note = f"The notebook says {typed}, but it was filed under {label}."
        return ((file.path, Student(name, key, platform, label=label, note=note)) for file in files)


def _is_like(typed: str, label: str) -> bool:
    """`Maria` or `Mariella Rossi` in `Maria Rossi`, but not `Ugo Rossi` in `Rossi`."""
    own, others = set(words(typed)), set(words(label))
    return own <= others or (bool(own & others) and _is_full_name(label))


def _label(part: str) -> str:
    return HANDOUT.sub(" ", stem(part)).strip(" _-")


def _inner_name(parts: Sequence[str], folder: str) -> str:
    """The first name on this path that is not the folder's own."""
    labels = (_label(part) for part in parts if is_a_name(part))
    others = (label for label in labels if not set(words(label)) & set(words(folder)))
    return next((label for label in others if len(label) > 1), "")


def _is_full_name(label: str) -> bool:
    own = [word for word in words(label) if not ABOUT_THE_WORK.fullmatch(word)]
    return len(own) > 1 and not re.search(r"[\d_]", label)


def _agree(names: Sequence[str]) -> bool:
    """`Maria` and `Maria Rossi` may be one person."""
    sets = [set(words(name)) for name in names]
    return all(each <= max(sets, key=len) for each in sets)
