"""Reads a list of pieces, as typed or as passed."""

import re
from collections.abc import Iterable, Sequence

from lessons.checking.running.values import shorten
from lessons.language import UserError, _
from lessons.sorry.rules import slide_end

SQUARES = range(80)
SEPARATORS = re.compile(r"[\s,;\u200b\ufeff]+")


def read_pieces(given: object, first: int = 0) -> list[int]:
    """The squares counted from 0, where the learner counts from `first`."""
    pieces: list[int] = []
    for word in words_of(given):
        pieces.append(_square(word, first))
        _check_apart(pieces, first)
    return pieces


def _check_apart(pieces: Sequence[int], first: int) -> None:
    """The last piece must not meet an earlier one."""
    *others, last = pieces
    if last in others:
        raise UserError(_("Two pieces cannot share square {square}.", square=last + first))
    for other in others:
        if slide_end(other) == slide_end(last):
            raise UserError(
                _(
                    "The pieces on {one} and {other} would meet on square {end} after sliding.",
                    one=other + first,
                    other=last + first,
                    end=slide_end(last) + first,
                )
            )


def words_of(given: object) -> Iterable[str]:
    if isinstance(given, str):
        text = SEPARATORS.sub(" ", given).strip()
        return (text[1:-1] if text[:1] + text[-1:] in ("[]", "()", "{}") else text).split()
    if isinstance(given, Iterable) and not isinstance(given, bytes):
        return map(str, given)
    return [] if given is None else [str(given)]


def _square(word: str, first: int) -> int:
    number = word.strip().replace("\N{MINUS SIGN}", "-")
    if not re.fullmatch(r"[+-]?\d+", number):
        example = f"{first} {first + 20}"
        raise UserError(
            _(
                "`{word}` is not a whole number. Give squares like this: `{example}`",
                word=shorten(word, 30),
                example=example,
            )
        )
    if len(number) > 30 or int(number) - first not in SQUARES:
        raise UserError(
            _(
                "There is no square {square}. The squares run from {first} to {last}.",
                square=shorten(number, 30),
                first=first,
                last=SQUARES[-1] + first,
            )
        )
    return int(number) - first
