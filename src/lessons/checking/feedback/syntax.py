"""Finds why Python cannot read a cell, by trying small changes to its text until it can."""

import ast
import keyword
import re
import warnings
from collections.abc import Callable, Iterator

from lessons.checking.result import Finding
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.source import STRINGS_AND_COMMENTS
from lessons.language import Message, _, diagnosis

BLANK_LEFT = diagnosis(
    "dots-left", "The blank only marks the place. Delete it, and leave your own code there."
)
UNCLOSED = diagnosis("unclosed-bracket", "This bracket is opened, and never closed.")
CAPITALISED = "|".join(
    f"{word.title()}|{word.upper()}" for word in keyword.kwlist if word.islower()
)
WORD = rf"(?!(?:{'|'.join(keyword.kwlist)})\b)[^\W\d][\w'’]*"  # Any word but a keyword.
BLOCK = r"^\s*(def|if|elif|else|for|while)\b"
Replacement = str | Callable[[re.Match[str]], str]

# A pattern, its replacement, and what to say if Python can then read the line. The first wins.
Fix = tuple[str, Replacement, Message]
CHARACTER_FIXES: list[Fix] = [
    (
        r"[\xa0\u200b-\u200f\u202f\u2060\u3000\ufeff]",
        " ",
        diagnosis(
            "invisible-character",
            "There is an invisible character here, as in text pasted from elsewhere. Delete the "
            "line, and type it again.",
        ),
    ),
    (
        r"[\u2018\u2019\u201c\u201d\xab\xbb]",
        '"',
        diagnosis(
            "curly-quotes",
            "These quotes are curly, as a word processor makes them. Python needs straight ones.",
        ),
    ),
    (
        r"[\u2013\u2014\u2212\xd7\u2264\u2265\u2260]",
        "-",
        diagnosis(
            "printed-sign",
            "That sign is from print, and not from the keyboard. Python writes `-`, `*`, `<=`, "
            "`>=` and `!=`.",
        ),
    ),
    (
        r"&&|\|\|",
        " and ",
        diagnosis(
            "other-language", "Python writes these as words: `and` for `&&`, and `or` for `||`."
        ),
    ),
    (
        r"!(?!=)",
        " not ",
        diagnosis("other-language", "Python writes `not` where other languages have `!`."),
    ),
    (
        r"\belse +if\b|\bels?e?if\b",
        "elif",
        diagnosis("other-language", "In Python, “else if” is one word: `elif`."),
    ),
    (
        r"\+\+|--",
        "+= 1",
        diagnosis("other-language", "Python has no `++` or `--`. Write `+= 1` or `-= 1`."),
    ),
    (
        r" *\{(?= *$)(?<=[)e] \{)|(?<=\))\{(?= *$)",
        ":",
        diagnosis(
            "other-language",
            "Python puts no curly brackets around a block. It has a colon, and indents the lines.",
        ),
    ),
    (
        r"\b(int|float|double|bool|boolean|String|var|let) +(?=\w+ *=)",
        "",
        diagnosis("other-language", "Python has no word in front of a new variable. Delete it."),
    ),
    (
        r" +then\b:?",
        ":",
        diagnosis("other-language", "Python has no `then`. A colon does its job."),
    ),
    (
        r"=>|=<|=!|<>|===|[<>=!] =",
        "==",
        diagnosis(
            "comparison-misspelt",
            "Python's comparisons are `==`, `!=`, `<`, `>`, `<=` and `>=`, with no space inside.",
        ),
    ),
    (
        rf"\b({CAPITALISED})\b",
        lambda found: found[0].lower(),
        diagnosis(
            "capital-keyword",
            "Python's own words, such as `def`, `if`, `not` and `return`, have no capital letters.",
        ),
    ),
    (
        r"""(?<=\[)"(\w+)"(?=\][^{}]*\})|(?<=\[)'(\w+)'(?=\][^{}]*\})""",
        "0",
        diagnosis(
            "same-quotes",
            "These quotes end the f-string too soon. Inside its curly brackets, use the other "
            "kind of quotes.",
        ),
    ),
]
GRAMMAR_FIXES: list[Fix] = [
    (
        rf"^\s*{WORD} +\w+(?= *=(?!=))",
        lambda found: re.sub(r"(?<=\w) +", "_", found[0]),
        diagnosis("space-in-name", "A name cannot have a space in it. Join its words with `_`."),
    ),
    (
        rf"(?<== ) *(?=[A-ZÀ-Ý]){WORD}( +{WORD})+ *$",
        "0",
        diagnosis(
            "missing-quotes", "Python takes these words for code. Text needs quotes around it."
        ),
    ),
    (
        r"""(?<=["']) *=(?!=)""",
        ":",
        diagnosis(
            "equals-in-dictionary",
            "In a dictionary, a colon stands between a key and its value, and not `=`.",
        ),
    ),
    (
        r"\breturn +[\w\[\]\"']+ *[-+]?=(?!=)",
        "return",
        diagnosis(
            "assignment-in-return",
            "`return` takes a value, and cannot give a name one as well. Put just the result "
            "after it, or use two lines. To compare, write `==`.",
        ),
    ),
    (
        r"\breturn *=",
        "return ",
        diagnosis("assignment-in-return", "`return` needs no `=`. Put just the result after it."),
    ),
    (
        r"(?<=[^=!<>] )and(?= [^=]+[-+]?=(?!=))",
        ";",
        diagnosis(
            "and-between-changes",
            "`and` joins conditions, and not changes. Give each change a line of its own.",
        ),
    ),
    (
        r"(?<![=!<>+\-*/])=(?!=)",
        "==",
        diagnosis(
            "assignment-for-comparison",
            "One `=` gives a name a value. To compare two things, write `==`.",
        ),
    ),
    (
        r"\belse\b(?= *[^\s:].*:)",
        "elif",
        diagnosis(
            "else-with-condition",
            "`else` takes no condition. Write just `else:`, or `elif` for another question.",
        ),
    ),
    (
        r"\belif *(?=:)",
        "else",
        diagnosis(
            "elif-without-condition", "`elif` needs a condition. For everything else, use `else`."
        ),
    ),
    (
        rf"({BLOCK}(?:[^#]*?[^\s:#;])?)[;\s]*(#.*)?$",
        r"\1:",
        diagnosis("missing-colon", "This line needs a colon at its end."),
    ),
    (
        r"^\s*(?=\w+\(.*\):)",
        "def ",
        diagnosis("missing-def", "A function's first line begins with `def`."),
    ),
    (
        r"\b(and|or) *(?=[<>=!])",
        r"\1 x",
        diagnosis(
            "half-a-comparison",
            "Each side of `and` and `or` needs a whole comparison, with its own name in front.",
        ),
    ),
    (
        r"\b(and|or)\s*$",
        r"\1 \\",
        diagnosis(
            "line-broken",
            "The line ends before its condition does. Keep it on one line, or put brackets around "
            "it all.",
        ),
    ),
    (
        r"^(\s*)(and|or)\b *",
        r"\1",
        diagnosis(
            "line-broken",
            "A line cannot begin in the middle of a condition. Keep it on one line, or put "
            "brackets around it all.",
        ),
    ),
    (r"\.\.\.|____", "", BLANK_LEFT),
    (
        r"(?<=[^=!<>])=(?= *(\)|$))",
        "=0",
        diagnosis("value-missing", "This `=` needs a value after it."),
    ),
    (
        r"(?<=[\w)\]]) +x +(?=[\w(])|(?<=\d) ?x(?= ?\d)|(?<=\d)(?=[a-z])",
        "*",
        diagnosis("times-sign", "If you mean to multiply here, Python needs a `*` for that."),
    ),
    (r"\((?=[^()]*(\([^()]*\)[^()]*)*$)", ",", UNCLOSED),
    (
        rf"\b({'|'.join(keyword.kwlist)}) +\1\b",
        r"\1",
        diagnosis("word-twice", "This word is written twice in a row. Once is enough."),
    ),
    (
        r"""(?<=[\w\])"'])(?=\s+["'\w(\[]|\s*$)""",
        ",",
        diagnosis(
            "nothing-between",
            "Two things stand side by side here with nothing between them. Is a comma missing, or "
            "a sign such as `+` or `==`, or an `and`?",
        ),
    ),
    (
        rf"\b({WORD}|True|False) +{WORD} +\w+[\w ,'’]*",
        "0",
        diagnosis(
            "sentence-for-code",
            "These words make a sentence, but Python only reads code. Say it with your variables, "
            "and with words such as `not`, `and` and `or`.",
        ),
    ),
]
ALL_FIXES = CHARACTER_FIXES + GRAMMAR_FIXES
# For these, a pattern in Python's own message is enough.
BY_MESSAGE = {
    r"never closed": UNCLOSED,
    r"unmatched|does not match opening|expecting '\}'|single '\}'": diagnosis(
        "unmatched-bracket",
        "The brackets on this line do not pair up. Each `(`, `[` and `{{` needs one of its own "
        "kind to close it.",
    ),
    r"unterminated": diagnosis(
        "unclosed-quote",
        "A piece of text begins here and never ends. Its closing quote is missing.",
    ),
    r"'return' outside": diagnosis(
        "return-outside",
        "This `return` is outside the function. Start its line with four spaces, so that it is "
        "under the `def`.",
    ),
    r"expected an indented block": diagnosis(
        "not-indented",
        "After a line that ends in a colon, the next must start four spaces further in.",
    ),
    r"expected 'except'": diagnosis(
        "try-alone", "A `try` needs an `except` after its indented lines, lined up with the `try`."
    ),
    r"unexpected indent": diagnosis(
        "indented-too-far",
        "This line starts further in than it should. Line it up with the one above.",
    ),
    r"unindent|inconsistent use of tabs": diagnosis(
        "uneven-indentation",
        "This line does not line up with any line above it. Each level is exactly four spaces.",
    ),
    r"expected 'else' after 'if'": diagnosis(
        "if-after-its-line",
        "In Python the `if` comes first, with a colon. What it controls goes on the next line, "
        "indented.",
    ),
    r"positional argument follows keyword": diagnosis(
        "values-without-brackets",
        "After this `=` comes one value only. Put several in brackets, as a list or a tuple.",
    ),
    r"cannot assign|illegal expression for augmented": diagnosis(
        "cannot-assign",
        "The left of an `=` must be the name or the place that gets the value. The working goes "
        "on the right.",
    ),
}
NO_SUCH_COMMAND = diagnosis(
    "no-such-command",
    "Python has no command `{word}`. It decides with `if`, repeats with `for` or `while`, and sets "
    "a variable with `=`.",
)
STRAY_BRANCH = diagnosis(
    "stray-branch",
    "`elif` and `else` must line up under their `if`, with only indented lines in between.",
)


def translated_keywords() -> dict[str, tuple[str, Message]]:
    """Map words of the learner's language, such as "falso", to the keyword and a message on it."""
    # Translators: the same number of words, in the same order.
    words = _("True False and or not if else")
    message = diagnosis("word-translated", "Python's own words are English. Write `{word}` here.")
    pairs = zip(str(words).lower().split(), words.text.split(), strict=True)
    return {own: (word, message.about(word=word)) for own, word in pairs if own != word.lower()}


def explain_syntax_error(problem: Problem) -> Finding | None:
    """Return the cause of a syntax error, with its line, or None if we find none.

    Small changes are tried on the nearby lines, and the first after which Python reads further
    gives the cause. For indentation, or if no change helps, the cause comes from Python's own
    message, or from a stray `elif` or `else`.
    """
    if not (location := problem.location):
        return None
    known = next((m for pattern, m in BY_MESSAGE.items() if re.search(pattern, problem.text)), None)
    if known and problem.kind != "SyntaxError":  # Indentation needs no further proof.
        return Finding(known, [location])
    lines = problem.cell.split("\n")
    nearby = [location.number + offset for offset in (0, 1, -1, -2, 2, 3, 4, 5, 6)]
    for pattern, replacement, message in _fixes_to_try(known, location.line):
        for number in (each for each in nearby if 0 < each <= len(lines)):
            line = lines[number - 1]
            for found, fixed in _fixed_lines(line, pattern, replacement):
                cell = "\n".join([*lines[: number - 1], fixed, *lines[number:]])
                if _first_unreadable_line(cell) > max(number, location.number):
                    start, end = found.span() if len(found[0]) < 12 else (0, 0)
                    return Finding(message, [Location("", number, line[:300], start, end)])
    if not known and re.match(r"\s*(elif\b.*|else *):", location.line):
        known = STRAY_BRANCH
    if not known or known.id == "cannot-assign":
        known = next(_plain_faults(location.line), known)
    return Finding(known, [location]) if known else None


def _plain_faults(line: str) -> Iterator[Message]:
    """Yield the faults that are plain to see on a line with so many that no one change fixes it."""
    code = STRINGS_AND_COMMENTS.sub('""', line)
    ids = {"equals-in-dictionary", "half-a-comparison", "space-in-name"}
    ids |= {"assignment-for-comparison"} if re.match(r"\s*(if|elif|while)\b", code) else set()
    for pattern, _new, message in CHARACTER_FIXES + [f for f in GRAMMAR_FIXES if f[2].id in ids]:
        if re.search(pattern, code):
            yield message
    if first_word := re.match(rf"\s*({WORD}) +(?:{WORD}|\d)", code):
        yield NO_SUCH_COMMAND.about(word=first_word[1])


def _fixes_to_try(known: Message | None, line: str) -> list[Fix]:
    """Return the fixes to try on a line that Python cannot read, in order.

    `known` is our explanation of Python's own message, if we have one. Then the fixes that could
    mislead, which are most of those for grammar, are left out.
    """
    fixes: list[Fix] = [(rf"\b{word}\b", *fix) for word, fix in translated_keywords().items()]
    # A change of grammar can hide an open bracket or quote, so there it proves nothing.
    fixes += CHARACTER_FIXES if known and known.id != "cannot-assign" else ALL_FIXES
    if known and not re.search(r"\b(if|elif|while|return|print)\b", line):  # It compares nothing.
        fixes = [fix for fix in fixes if fix[2].id != "assignment-for-comparison"]
    return fixes


def _fixed_lines(
    line: str, pattern: str, replacement: Replacement
) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each of the first 30 matches of a pattern, with the line in which it alone is replaced.

    If there are several, the line with all of them replaced comes last, unless the fix adds commas.
    """
    matches = list(re.finditer(pattern, line))[:30]
    for found in matches:
        new = replacement(found) if callable(replacement) else found.expand(replacement)
        yield found, line[: found.start()] + new + line[found.end() :]
    if len(matches) > 1 and replacement != ",":
        yield matches[0], re.sub(pattern, replacement, line)


def _first_unreadable_line(cell: str) -> float:
    """Return the number of the line with the first syntax error, or infinity if there is none.

    It is 0 if Python cannot read the cell, and names no line.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(cell, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        return error.lineno or 0
    except (ValueError, RecursionError, MemoryError):
        return 0
    return float("inf")
