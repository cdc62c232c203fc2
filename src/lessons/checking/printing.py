"""Compares what an answer printed with what the model printed, leaving out the prompts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lessons.checking.running.runner import MAX_PRINTED, Observation
from lessons.checking.running.values import shorten, values_match

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
# For each value of an exercise's `printing`, the parts of a line that are compared.
PARTS = {"exact": r"^.*$", "words": rf"{NUMBER}|\S", "numbers": NUMBER}


class Mismatch(NamedTuple):
    """The first place where some printed text is wrong."""

    position: int  # In that text.
    got: str | None  # The line there, or None if the text has ended.
    expected: str | None  # The model's line, or None if its text has ended.


def first_mismatch(seen: Observation, model: Observation, mode: str) -> Mismatch | None:
    """Return where an answer's printing first differs from the model's, or None if it does not."""
    if seen.printed == model.printed:
        return None
    if mode == "numbers" and not re.search(NUMBER, model.printed):
        mode = "words"
    right = [line for _at, line, _is_prompt in _lines_of(Observation(printed=model.printed))]
    wanted = [(part, line) for line in right for part in _parts_of(line, mode)]
    # A prompt may be a line of the model's, or be skipped. So there may be several ways to match,
    # and `reached` has the number of the model's parts that each has got through.
    reached = {0}
    # An answer that asks more often than the model does gets no more prompts for that.
    as_asked = replace(seen, inputs=seen.inputs[: len(model.inputs)])
    for position, line, is_prompt in _lines_of(as_asked):
        parts = _parts_of(line, mode)
        further = {
            count + len(parts)
            for count in reached
            if count + len(parts) <= len(wanted)
            if all(_is_same(part, wanted[count + n][0]) for n, part in enumerate(parts))
        }
        if not further and not is_prompt:
            return Mismatch(position, line, next((e for _, e in wanted[max(reached) :]), None))
        reached = further | reached if is_prompt else further
    if len(wanted) in reached:
        return None
    return Mismatch(len(seen.printed), None, wanted[max(reached)][1])


def transcript_of(seen: Observation) -> list[tuple[str, str | None]]:
    """Return what a screen would show, as pairs of some text and the line typed after it."""
    starts = [0, *(position for position, _prompt, _typed in seen.inputs)]
    pairs = zip(starts, seen.inputs, strict=False)
    asked = [
        (first_lines(seen.printed[at:end]) + prompt, typed) for at, (end, prompt, typed) in pairs
    ]
    return [*asked, (first_lines(seen.printed[starts[-1] :]), None)]


def first_lines(printed: str) -> str:
    """Return as much of some printed text as fits on a card."""
    return shorten(printed, min(600, len("".join(printed.splitlines(True)[:25]))))


def _lines_of(seen: Observation) -> Iterator[tuple[int, str, bool]]:
    """Yield each line's position, its text, and whether it is a prompt. Final blanks are dropped.

    The line that is printed just before an `input()` counts as its prompt, unless that has
    words of its own. So `input("> ")` is as bare as `input()`.
    """
    text, start = seen.printed[:MAX_PRINTED].rstrip(), 0
    for end, prompt, _typed in [*seen.inputs, (len(text), None, "")]:
        lines = re.findall(r"[^\n]*\n|[^\n]+", text[start:end])
        # Text with no line break after it stands on the prompt's own line.
        is_open = seen.printed[end - 1 : end] != "\n"
        ends_in_prompt = prompt is not None and (is_open or not re.search(r"\w", prompt))
        for number, line in enumerate(lines, 1):
            yield start, line.rstrip(), ends_in_prompt and number == len(lines)
            start += len(line)
        if prompt:
            yield start, prompt.strip(), True


def _parts_of(line: str, mode: str) -> list[str]:
    return re.findall(PARTS[mode], line if mode == "exact" else line.casefold())


def _is_same(theirs: str, ours: str) -> bool:
    """Whether two texts are equal, but for the rounding of floats that ours has in full."""
    if re.split(NUMBER, theirs) != re.split(NUMBER, ours):
        return False
    pairs = zip(re.findall(NUMBER, theirs), re.findall(NUMBER, ours), strict=True)
    return all(
        a == b or (b == repr(float(b)) and values_match(float(a), float(b))) for a, b in pairs
    )
