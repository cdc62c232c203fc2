"""Puts into words a call that gave no result."""

import re

from lessons.checking.running.observing import Problem
from lessons.language import Message, _, diagnosis

STOPS = {
    "endless": _(
        "Your code was still running after a very large number of steps, so I stopped it."
    ),
    "slow": _("Your code was taking too long, so I stopped waiting for it."),
    "input": _("Your code asked for `input()`, and nobody is there to type."),
    "exit": _("Your code called `exit()`."),
    "crash": _("Your code made Python crash or run out of memory."),
}
ADVICE = {
    "endless": diagnosis("endless-loop", "Look for a loop whose condition never becomes `False`."),
    "slow": _("A rule answers at once. Look for a loop that never ends, or for a `sleep`."),
    "input": diagnosis(
        "input-in-answer",
        "Everything that the function needs arrives in its parameters. Use those.",
    ),
    "exit": diagnosis("exit-in-answer", "To leave a function, use `return`."),
    "RecursionError": diagnosis(
        "endless-recursion", "A function calls itself again and again, and never stops."
    ),
    "SyntaxError": _(
        "Python could not read that cell, so it does not know this version of your code. "
        "Mend the line, and run the cell again."
    ),
    "NameError": _(
        "Python does not know that name. Is it spelt like your parameter? If it is text, such as "
        "a key, it needs quotes. If it is a function, its cell must have been run."
    ),
    "TypeError": _(
        "Something on that line is the wrong kind of value, or a call has too few or too many "
        "values in its brackets. `print` each part to see what it really is."
    ),
    "UnboundLocalError": _("That variable is used before the function has given it a value."),
    "KeyError": _("The dictionary has no such key. Check its spelling and its small letters."),
    "IndexError": _("That position is past the end. Remember that counting starts at 0."),
}


def what_happened(problem: Problem) -> list[Message]:
    error = f"{problem.kind}: {problem.text}".removesuffix(": ")
    told = STOPS.get(problem.kind) or _("Python stopped with an error: `{error}`", error=error)
    if not problem.line:
        return [told]
    if problem.calling_line:
        where = _(
            "Your line `{call}` led to `{function}`, and it happened there, on line {number} of "
            "that cell:",
            call=problem.calling_line,
            function=problem.function,
            number=problem.line_number,
        )
        return [told, where]
    return [told, _("It was on line {number} of its cell:", number=problem.line_number)]


def advice(problem: Problem) -> list[Message]:
    if problem.kind == "NameError" and (word := re.search(r"'(true|false|none)'", problem.text)):
        return [
            diagnosis(
                "lower-case-constant",
                "Python writes `{word}` with a capital letter.",
                word=word[1].capitalize(),
            )
        ]
    if problem.kind == "SyntaxError" and "'=='" in problem.text:
        return [
            diagnosis(
                "assignment-for-comparison",
                "One `=` gives a name a value. To compare two things, write `==`.",
            )
        ]
    return [ADVICE[problem.kind]] if problem.kind in ADVICE else []
