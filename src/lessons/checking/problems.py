"""Puts into words a call that gave no result."""

import re

from lessons.checking.observing import Problem
from lessons.language import Message, _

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
    "endless": _("Look for a loop whose condition never becomes `False`."),
    "slow": _("A rule answers at once. Look for a loop that never ends, or for a `sleep`."),
    "input": _("Everything that the function needs arrives in its parameters. Use those."),
    "exit": _("To leave a function, use `return`."),
    "RecursionError": _("A function calls itself again and again, and never stops."),
    "NameError": _(
        "Python does not know that name. Check its spelling, and that its cell has run."
    ),
    "UnboundLocalError": _("That variable is used before the function has given it a value."),
    "KeyError": _("The dictionary has no such key. Check its spelling and its small letters."),
    "IndexError": _("That position is past the end. Remember that counting starts at 0."),
}


def what_happened(problem: Problem) -> list[Message]:
    told = STOPS.get(problem.kind) or _(
        "Python stopped with an error: `{error}`",
        error=f"{problem.kind}: {problem.text}".removesuffix(": "),
    )
    if not problem.line:
        return [told]
    return [told, _("It was on line {number} of its cell:", number=problem.line_number)]


def advice(problem: Problem) -> list[Message]:
    if problem.kind == "NameError" and (word := re.search(r"'(true|false|none)'", problem.text)):
        return [_("Python writes `{word}` with a capital letter.", word=word[1].capitalize())]
    if problem.kind == "SyntaxError" and "'=='" in problem.text:
        return [_("One `=` gives a name a value. To compare two things, write `==`.")]
    return [ADVICE[problem.kind]] if problem.kind in ADVICE else []
