"""Explains in plain words why some code stopped with an error."""

import ast
import builtins
import keyword
import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace

from lessons.checking.feedback.syntax import BLANK_LEFT, explain_syntax_error, translated_keywords
from lessons.checking.feedback.trees import as_written
from lessons.checking.result import COMMANDS, Finding
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.source import BLANK, Source, nodes_in, parse
from lessons.checking.running.values import closest_name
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
TYPES = {
    "str": _("a piece of text"),
    "number": _("a number"),
    "int": _("a whole number"),
    "float": _("a decimal number"),
    "bool": _("a boolean"),
    "list": _("a list"),
    "tuple": _("a tuple"),
    "dict": _("a dictionary"),
    "set": _("a set"),
    "function": _("a function"),
    "builtin_function_or_method": _("a function"),
}
MISSPELT = diagnosis(
    "misspelt-name", "Python knows no `{name}`, but it does know `{near}`. Check the spelling."
)
MISSPELT_OR_NOT_RUN = diagnosis(
    "misspelt-name",
    "Python knows no `{name}`, but it does know `{near}`. Check the spelling, and that the cell "
    "which defines it has been run.",
)
# Each pattern is matched against `TypeError: the message`. Its groups fill in the sentence:
# the first is the type `kind`, the second the type `other`, and the last a `name`.
CAUSES = {
    r"endless": diagnosis("endless-loop", "Look for a loop whose condition never becomes `False`."),
    r"slow": _("A rule answers at once. Look for a loop that never ends, or for a `sleep`."),
    r"input": diagnosis(
        "input-in-answer",
        "Everything that the function needs arrives in its parameters. Use those.",
    ),
    r"EOFError": diagnosis(
        "too-much-input", "Your code asks for `input()` more often than there are lines to type."
    ),
    r"exit": diagnosis("exit-in-answer", "To leave a function, use `return`."),
    r"RecursionError": diagnosis(
        "endless-recursion", "A function calls itself again and again, and never stops."
    ),
    r"ZeroDivisionError": diagnosis(
        "division-by-zero", "This divides by 0, and nothing can be divided by 0."
    ),
    r"IndexError: pop from empty|ValueError: (?:min|max)\(.*empty": diagnosis(
        "empty-list", "The list is empty by now, so there is nothing to take from it."
    ),
    r"IndexError": diagnosis(
        "past-the-end",
        "The number in square brackets is a position, counted from 0, and there is no such "
        "position here.",
    ),
    r".*\bellipsis\b": BLANK_LEFT,
    r".*NoneType": diagnosis(
        "none-used",
        "A value here is `None`, Python's word for nothing. That is what you get from a function "
        "with no `return`, and from `print`, `.append` and `.sort`.",
    ),
    r".*'(dict|list|tuple)' object is not callable": diagnosis(
        "round-for-square",
        "Round brackets call a function, and this is {kind}. To look inside it, use square "
        "brackets.",
    ),
    r".*'(\w+)' object is not callable": diagnosis(
        "not-callable",
        "Round brackets call a function, but what stands in front of them here is {kind}.",
    ),
    r"TypeError: (?:.*'type'|type '\w+' is not subs)": diagnosis(
        "type-as-value",
        "A word such as `list` or `range` is Python's own tool, and not one of your variables. "
        "This line uses it as a value.",
    ),
    r"(?:Type|Attribute)Error: .*'(?:builtin_)?function": diagnosis(
        "function-as-value",
        "A function is used here as if it were a value. To get its result, call it with round "
        "brackets.",
    ),
    r".*'(\w+)' object is not subscriptable": diagnosis(
        "no-parts",
        "Square brackets pick a part out of something, but this is {kind}, which has no parts.",
    ),
    r".*'(str|tuple)' object (?:does not support|.*'(?:append|remove|pop|sort)')": diagnosis(
        "cannot-be-changed",
        "This is {kind}, which cannot be changed. Make a list of it first, with `list(...)`.",
    ),
    r"TypeError: cannot unpack|ValueError: (?:too many|not enough) values": diagnosis(
        "unpacking", "There must be exactly as many values as there are names to take them."
    ),
    r".*'(\w+)' (?:object )?is not (?:a container or )?iterable": diagnosis(
        "loop-over-a-number",
        "Python needs something to go through here, such as a list or a `range(...)`, and this is "
        "{kind}.",
    ),
    r"TypeError: .*(?:integer.*not '?float|'float' .*as an integer)": diagnosis(
        "decimal-for-whole",
        "A whole number is needed here, and this is a decimal one. `/` always gives a decimal, "
        "and `//` a whole number.",
    ),
    r".*indices must be integers.*not '?(\w+)|.*'(\w+)' .*as an integer": diagnosis(
        "needs-a-whole-number", "One whole number is needed here, and this is {kind}."
    ),
    r"TypeError: sequence item.*, (\w+) found": diagnosis(
        "join-needs-text", "`join` glues pieces of text together, and one of these is {kind}."
    ),
    r'TypeError: .*concatenate str \(not "(int|float)|.*\+=?: .(int|float). and .str': diagnosis(
        "text-plus-number",
        "`+` cannot join a piece of text and {kind}. To put a number into text, use an f-string: "
        '`f"Total: {{total}}"`.',
    ),
    r".*concatenate (\w+) \(not .(\w+)|TypeError: .*(?::|of) '(\w+)' and '(\w+)'": diagnosis(
        "kinds-do-not-mix",
        "One side here is {kind} and the other is {other}. This sign cannot put those two "
        "together.",
    ),
    r"TypeError: ([\w.]+)(?:\(\) (?:missing|takes)| expected .*argument)": diagnosis(
        "argument-count",
        "This call gives `{name}` too few or too many values. Compare it with what `{name}` "
        "expects.",
    ),
    r".*object of type '(\w+)' has no len": diagnosis(
        "no-length", "This is {kind}, which has no length."
    ),
    r"TraitError: .*Label.*unicode string": diagnosis(
        "label-needs-text", "A label can only show text, so its `.value` must be a string."
    ),
    r"TypeError: catching classes": diagnosis(
        "not-an-error", "After `except` comes an error's name, with no quotes: `except ValueError:`"
    ),
    r"ValueError: invalid literal for int": diagnosis(
        "not-a-number", '`int` needs text that is a whole number, such as `"12"`.'
    ),
    r"ValueError: .*not in list": diagnosis(
        "not-in-the-list", "The list does not hold what this line looks for."
    ),
    r".*'(dict)' object has no attribute '(\w+)": diagnosis(
        "dot-for-brackets",
        "A dictionary has no `.{name}`. Its values are looked up with square brackets, and the "
        "key in quotes.",
    ),
    r".*'(\w+)' object has no attribute '(\w+)": diagnosis(
        "no-such-method", "What stands before the dot is {kind}, which has no `.{name}`."
    ),
}


# The line on which these errors show is often innocent: an earlier one made the bad value.
MAY_BEGIN_ELSEWHERE = {"past-the-end", "endless-loop", "none-used", "empty-list", "not-in-the-list"}
MAY_BEGIN_ELSEWHERE |= {"used-before-set", "unpacking", "no-parts", "function-as-value"}
SIDES_DO_NOT_MIX = diagnosis(
    "kinds-do-not-mix",
    "`{left}` is {kind}, and `{right}` is {other}. This sign cannot put those two together.",
)
ONLY_KEYS = diagnosis(
    "only-keys",
    "A loop over a dictionary gets only its keys. `{name}.items()` gives each key with its value.",
)
WRONG_ARGUMENT = diagnosis(
    "wrong-argument",
    "The error happened inside a `{helper}` that is right, so look at what it was given.",
)


def describe_type(name: str) -> Message:
    """Return the words for a type, such as "a whole number" for "int"."""
    return TYPES.get(name) or _("a `{kind}`", kind=name)


def trim_traceback(
    problem: Problem, helpers: Collection[str], sources: Sequence[Source]
) -> Problem:
    """Return the error as seen from the learner's own function.

    Frames inside one of the helpers are dropped, because those are judged on their own.
    An endless loop is moved from wherever it was stopped to its `while` line.
    """
    for depth, location in enumerate(problem.stack):
        if depth and location.function in helpers:
            problem = replace(problem, stack=problem.stack[:depth], inside=location.function)
            break
    if problem.kind != "endless":
        return problem
    for depth, location in reversed(list(enumerate(problem.stack))):
        for source in (each for each in sources if each.name == location.function):
            loops = nodes_in(source.tree(), ast.While)
            around = [loop for loop in loops if loop.lineno <= location.number <= loop.end_lineno]
            if around:
                stack = [*problem.stack[:depth], source.location(around[-1])]
                return replace(problem, stack=stack, inside="")
    return problem


def what_happened(problem: Problem, marked: Sequence[Location] | None = None) -> list[Message]:
    """Return sentences on how the code stopped and, if in another function, which call led there.

    The line where it stopped is quoted only if `marked` is given, and does not include that line.
    """
    error = f"{problem.kind}: {problem.text}".removesuffix(": ")
    story = [STOPS.get(problem.kind) or _("Python stopped with an error: `{error}`", error=error)]
    if not problem.stack:
        return story
    outer, inner = problem.stack[0], problem.stack[-1]
    if inner.function not in ("", outer.function):
        led = _("Your line `{call}` led to `{function}`, and it happened there.")
        story.append(led.about(call=outer.line.strip(), function=inner.function))
    if marked is not None and inner.key not in [location.key for location in marked]:
        where = _("Python had got to line {number}: `{line}`")
        story.append(where.about(number=inner.number, line=inner.line.strip()))
    return story


def cause_of(problem: Problem, texts: Collection[object] = ()) -> Finding | None:
    """Return the likely cause of an error, with its line, or None if it is not one that we know.

    It is also None for an error that came from a `raise` in the learner's or the author's code.
    `texts` are the strings that the task is about, which may have been typed without quotes.
    """
    if problem.cell:
        return explain_syntax_error(problem)
    if problem.is_raised:  # Its kind and its text are the learner's own choice.
        return None
    quoted = "".join(re.findall(r"'(.*?)'", problem.text)[:1])
    if problem.location and problem.kind in ("NameError", "UnboundLocalError"):
        return Finding(
            _explain_name(quoted, problem, problem.location, quoted in texts), [problem.location]
        )
    line = problem.location.line if problem.location else ""
    if problem.kind == "KeyError" and not re.search(r"\.(remove\(|pop\(\))", line):  # A set's.
        key = quoted if problem.text == repr(quoted) else ""
        return Finding(_explain_key(key, problem), problem.stack[-1:])
    pairs = re.match(r"\s*for \w+, *\w+ in (\w+) *:", line)
    if pairs and problem.known_names.get(pairs[1]) and "unpack" in problem.text:  # It has keys.
        return Finding(ONLY_KEYS.about(name=pairs[1]), problem.stack[-1:])
    for pattern, message in CAUSES.items():
        if found := re.match(pattern, f"{problem.kind}: {problem.text}"):
            groups = list(filter(None, found.groups()))
            types = dict(zip(("kind", "other"), map(describe_type, groups), strict=False))
            if message.id == "kinds-do-not-mix" and (sides := _sides_of(problem)):
                message = SIDES_DO_NOT_MIX.about(left=sides[0], right=sides[1])
            return Finding(message.about(name="".join(groups[-1:]), **types), problem.stack[-1:])
    return None


def _sides_of(problem: Problem) -> list[str]:
    """Return the code on each side of the sign at which an error happened, if that is known."""
    match parse(problem.location.part if problem.location else "").body:
        case [ast.Expr(ast.BinOp(left, _, right) | ast.Compare(left, _, [right]))]:
            return [as_written(left), as_written(right)]
    return []


def _explain_name(name: str, problem: Problem, location: Location, is_text: bool) -> Message:
    """Say why Python does not know a name."""
    holders = [holder for holder, keys in problem.known_names.items() if name in keys]
    holder = holders[-1] if holders else ""
    before, after = location.line[: location.start].rstrip(), location.line[location.end :].lstrip()
    if (BLANK in name or name in ("__", "___")) and (name != BLANK or location.function):
        return BLANK_LEFT
    if name.title() in ("True", "False", "None"):
        return diagnosis(
            "lower-case-constant",
            "Python writes `{word}`, with one capital letter.",
            word=name.title(),
        )
    if len(name) > 3 and (translated := translated_keywords().get(name.lower())):
        return translated[1]
    if not name.islower() and (keyword.iskeyword(name.lower()) or hasattr(builtins, name.lower())):
        return diagnosis(
            "capital-keyword", "Python writes `{word}` with no capital letter.", word=name.lower()
        )
    is_a_key = (before.endswith("[") and holder) or (after.startswith(":") and before[-1:] in "{,")
    if is_a_key or before.endswith("student_name =") or (is_text and not holder):
        return diagnosis(
            "missing-quotes",
            "Without quotes, Python takes `{name}` for a variable. Text needs quotes.",
            name=name,
        )
    if holder and not after.startswith("("):
        return diagnosis(
            "key-as-variable",
            "`{name}` is not a variable. It is a key of `{holder}`, so look it up there, with "
            "square brackets.",
            name=name,
            holder=holder,
        )
    if problem.kind == "UnboundLocalError":
        return diagnosis(
            "used-before-set",
            "`{name}` has no value yet when Python gets here. In this case, no line that gives it "
            "one has run.",
            name=name,
        )
    if name in sys.stdlib_module_names | {"ipywidgets"} and after.startswith("."):
        return diagnosis(
            "not-imported",
            "`{name}` has not been imported. Run the cell that says `import {name}`, or add that "
            "line.",
            name=name,
        )
    may_be_another_cells = after.startswith("(") or not location.function
    if name in COMMANDS and may_be_another_cells:
        return diagnosis(
            "set-up-not-run",
            "Python has forgotten this notebook, or its set-up cell has not been run. Run that "
            "cell, near the top, or choose Run > Run All Cells.",
        )
    built_in = dir(builtins) if before.endswith(("except", "raise")) else ["print", "range", "list"]
    near = closest_name(name, [*problem.known_names, *built_in])
    is_a_list_of = name == f"{near}s" and (after.startswith("[") or before.endswith(" in"))
    if near and len(name) > 1 and not is_a_list_of:
        message = MISSPELT_OR_NOT_RUN if may_be_another_cells else MISSPELT
        return message.about(name=name, near=near)
    is_handed_over = re.match(r"(check|watch|hint|\w+\.\w+)\($", before) and not location.function
    if after.startswith(("(", ".")) or name.isupper() or is_handed_over:
        return diagnosis(
            "not-defined",
            "Python has not met `{name}`. If a cell above defines it, run that cell. If none does, "
            "check the spelling.",
            name=name,
        )
    if problem.local_names:
        return diagnosis(
            "unknown-name",
            "Python has no value for `{name}`. Here your code has `{own}` to work with. Any other "
            "name needs a value first.",
            name=name,
            own=problem.local_names,
        )
    return diagnosis(
        "unknown-name",
        "Python has no value for `{name}`. If you mean a variable, run the line that gives it one "
        "first. If you mean text, it needs quotes.",
        name=name,
    )


def _explain_key(key: str, problem: Problem) -> Message:
    """Return a message on a missing key: it is misspelt, in another dictionary, or absent."""
    words = re.findall(r"\w+", problem.location.line) if problem.location else []
    known = [each for word in words for each in problem.known_names.get(word, ())]
    near = closest_name(key, known)
    if near and key not in known:
        return diagnosis(
            "misspelt-key",
            "The dictionary has no key `{key}`, but it has `{near}`. Every letter counts, and so "
            "do capitals.",
            key=key,
            near=near,
        )
    if holders := [name for name in problem.local_names if key in problem.known_names[name]]:
        return diagnosis(
            "other-dictionary",
            "This dictionary has no key `{key}`, but `{holder}` has. Did you mean that one?",
            key=key,
            holder=holders[0],
        )
    return diagnosis("no-such-key", "The dictionary has no key `{key}`.", key=key or problem.text)
