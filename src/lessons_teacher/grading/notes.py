"""The notes that the gradebook gives the teacher. Each has a kind, and is worded when written."""

from dataclasses import dataclass
from typing import Any

from lessons.checking.running.values import escape_controls

WORDING = {
    "no-score": "{}",
    "to-mark": "The score is not complete. Still to mark: {}.",
    "your-mark": "Your mark for {}: {} of {}. {}",
    "your-comment": "Your comment on {}: {}",
    "mark-not-used": "You marked another answer to {}, so that mark was not used.",
    # What the download says.
    "late": "Handed in late.",
    "draft": "This is a draft, which they have not submitted.",
    "working-files": "They have a draft in Working files, which was not turned in.",
    "online-text": "They also handed in a text or a link.",
    "attachments": "Also handed in, and not graded: {}.",
    "solutions": "The course's solutions folder came along, and was not graded.",
    "repository": "This is a repository of {} files. Only their own work was graded.",
    "several-lessons": "The notebook holds {} lessons, and has a row for each.",
    "zip-encoding": "The zip does not say how this name is encoded, so it was read as {}. If it "
    "looks wrong, use --zip-encoding.",
    # Whose work it is.
    "repeat": "Repeated: they handed in {} {} times, and the best counts. See {}.",
    "namesake": "Another student has this name. This one's id is {}.",
    "repeat-or-namesake": "Another hand-in has this name. It may be a repeat or a namesake's, so "
    "the two are kept apart. If they are one student's, give --roster a list of names.",
    "unnamed": "Unnamed: its path does not say whose it is. Put it in a folder with the student's "
    "name, and give --roster a list of names.",
    "other-name": "The notebook says {}, but it was filed under {}.",
    "copied-name": "The name typed in this notebook, {}, is another student's.",
    "same-answer": "Its wrong answer to {} is also in the work of {}.",
    "same-comment": 'Its comment "{}" is also in the work of {}.',
    # What happened in the notebook. The student's sheet has the first two as well.
    "answer": "{}",
    "unreadable-cell": "{}",
    "more-prose": "By their answer to {}, they also wrote: {}",
    "author": "For the lesson's author: in {}, {}. The card does without it.",
}


@dataclass(frozen=True)
class Note:
    """One thing to tell the teacher: a key of WORDING, and the values for its gaps."""

    kind: str
    values: tuple[object, ...] = ()

    def __str__(self) -> str:
        return escape_controls(WORDING[self.kind].format(*self.values)).strip()

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Note":
        return cls(data["kind"], tuple(data["values"]))


def note(kind: str, *values: object) -> Note:
    return Note(kind, values)
