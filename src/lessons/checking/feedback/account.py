"""Tells the learner what their own code did in the failing case, with its values.

It finds the step of the replay that made the wrong part of the result, and the conditions that let
that step run or kept another from running. It only reports, so it needs no rule for any mistake.
"""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lessons.checking.feedback.failure import Failure
from lessons.checking.feedback.trees import as_written
from lessons.checking.result import Step
from lessons.checking.running.problem import Location, Problem
from lessons.checking.running.snippet import Snippet
from lessons.checking.running.source import function_called, is_target, nodes_in, parse
from lessons.checking.running.values import format_call, short_repr, values_match
from lessons.language import Message, _, diagnosis, ngettext

MAX_VALUES, MAX_CONDITIONS, MAX_LENGTH = 3, 3, 45
# The parts of these are what a reader wants to know, and not the whole.
COMPOUND = (ast.BoolOp, ast.Compare, ast.UnaryOp, ast.Tuple, ast.List, ast.JoinedStr)
COMPOUND += (ast.FormattedValue, ast.keyword)  # type: ignore[assignment]
REPEATED = diagnosis("rounds", "The loop on line {number} repeated")


class Account:
    """Some `sentences` on the last call in a failure's replay, and the `lines` that they name.

    Both are empty if the replay does not show what went wrong.
    """

    def __init__(self, failure: Failure) -> None:
        self.sentences: list[Message] = []
        self.lines: list[Location] = []
        replay, self._outcome = failure.attempt.replay, failure.outcome
        if not replay or replay[-1].event == "folded":
            return
        self._source = next(s for s in failure.attempt.sources if s.name == replay[-1].function)
        self._tree = self._source.tree()
        is_whole = self._outcome.fault == "printed" or self._attribute_asked_for()
        self._steps = [
            step
            for step in replay
            if step.function == self._source.name or step.event == "folded"
            if is_whole or step.call == replay[-1].call or step.event == "folded"
        ]
        self._last = len(self._steps) - 1
        if failure.problem:
            self._tell_error(failure.problem)
        elif failure.mismatch:
            self._tell_printing(failure.mismatch.position)
        elif self._outcome.fault == "error":
            self._tell_conditions(0, self._last, lambda line: isinstance(line, ast.Raise))
        elif attribute := self._attribute_asked_for():
            self._tell_variable(f"self.{attribute}")
        elif self._outcome.fault == "result":
            self._tell_result()

    def _attribute_asked_for(self) -> str:
        """Return "sweets" if the case is a snippet that ends with `jar.sweets`, or else ""."""
        case = self._outcome.args
        last = parse(case.code).body[-1] if isinstance(case, Snippet) else None
        is_wrong = self._outcome.fault == "result"
        return getattr(getattr(last, "value", None), "attr", "") if is_wrong else ""

    def _tell_error(self, problem: Problem) -> None:
        step, place = self._steps[-1], problem.location
        if step.event != "error" or not place or place.key != (step.function, step.number):
            return
        expressions = nodes_in(line := self._line_of(step), ast.expr)
        failed = next((e for e in expressions if self._source.location(e) == place), line)
        calls = self._outcome.seen.helper_calls
        if calls and calls[-1][0] == problem.inside:
            called = diagnosis("called", "Line {number} called `{call}`")
            self._say(called.about(call=format_call(*calls[-1])), step)
        elif problem.is_raised:
            self._tell_conditions(0, self._last)
        elif problem.kind == "UnboundLocalError":
            self._tell_conditions(0, self._last, lambda line: _changes(line, place.part))
        elif problem.kind != "NameError" and (values := _values(step, failed)):
            size = step.values.get(f"len({as_written(getattr(failed, 'value', failed))})")
            if size and problem.kind == "IndexError":
                had = ngettext("`{name}` had {count} item", "`{name}` had {count} items", int(size))
                values = [had.about(name=as_written(failed.value)), *values[1:]]
            self._say(diagnosis("values", "On line {number}, {values}", values=values), step)
            name = str(values[0].values["name"]).partition("[")[0]
            for index in self._changes_of(name)[-1:]:
                origin = diagnosis("origin", "`{name}` got its value on line {number}", name=name)
                self._say(origin, self._steps[index])

    def _tell_printing(self, position: int) -> None:
        """Tell of the step that printed the text at a position, or else of a skipped `print`."""
        text, since = "", 0

        def prints(line: ast.stmt) -> bool:
            return function_called(getattr(line, "value", None)) == "print"

        for index, step in enumerate(self._steps):
            text += step.printed
            if step.event == "folded" or not self._outcome.seen.printed.startswith(text):
                return
            if len(text) > position:
                self._tell_conditions(since, index, prints)
                printed = diagnosis("printed", "Line {number} printed `{text}`")
                self._say(
                    printed.about(text=repr(step.printed.rstrip())), step, self._line_of(step)
                )
                return
            since = index if step.printed else since
        self._tell_conditions(since, self._last, prints, says_skipped=True)

    def _tell_result(self) -> None:
        """Follow the wrong part of the result back to a variable, or else tell of the `return`."""
        step, got, expected = self._steps[-1], self._outcome.seen.value, self._outcome.expected
        if step.event == "end":
            self._tell_conditions(0, self._last, _is_return, says_skipped=True)
            last = self._steps[-2]
            loops = [
                each for each in nodes_in(self._tree, ast.For) if each.end_lineno >= last.number
            ]
            if not self.sentences and not loops and last.event not in ("call", "folded"):
                ended = diagnosis("ended", "The last line that ran was line {number}")
                self._say(ended, self._steps[-2])
            return
        value = getattr(line := self._line_of(step), "value", None)
        if step.value == short_repr(got, 600) and (type(got) is type(expected) or got is None):
            if isinstance(value, ast.Tuple | ast.List) and got and len(value.elts) == len(expected):
                parts = zip(value.elts, got, expected, strict=False)
                value = next((part for part, a, b in parts if not values_match(a, b)), value)
            if isinstance(value, ast.Name):
                keys = [as_written(ast.Constant(key)) for key in self._outcome.wrong_keys]
                self._tell_variable(f"{value.id}[{keys[0]}]" if keys else value.id)
                if len(step.value) > MAX_LENGTH:  # Its `return` has nothing to add.
                    return
        if not self.sentences and not nodes_in(self._tree, ast.Yield, ast.YieldFrom):
            self._tell_conditions(0, self._last, _is_return)
            returned = diagnosis("returned", "Line {number} returned `{got}`", got=step.value)
            if len(step.value) > MAX_LENGTH:
                returned = diagnosis("returned", "The result came from line {number}")
            if self.sentences or len(step.value) <= MAX_LENGTH or type(got) is not type(expected):
                self._say(returned, step, line)

    def _tell_variable(self, name: str) -> None:
        """Tell how a variable, or one part of it, came by the wrong value that it ended with."""

        def could_change(line: ast.stmt) -> bool:
            return _changes(line, name)

        changes, final = self._changes_of(name), self._steps[-1].variables.get(name)
        values = [self._steps[index].variables.get(name, "") for index in changes]
        got, expected = self._outcome.seen.value, self._outcome.expected
        is_a_list = final == repr(got) and type(got) is type(expected) is list
        # A list that is built item by item goes wrong at the first item that should not be there.
        stages = [text[:-1] for text in values]
        grows = is_a_list and all(map(repr(got).startswith, stages))
        wrong = [
            n for n, text in enumerate(stages) if grows and not repr(expected).startswith(text)
        ]
        rest = iter(expected if is_a_list else ())
        only_lacks_items = is_a_list and all(item in rest for item in got)
        n = wrong[0] if wrong else len(changes) - (not only_lacks_items)
        since, until = [0, *changes][max(n, 0)], [*changes, self._last][n]
        is_folded = any(step.event == "folded" for step in self._steps)
        if is_folded and not (wrong or only_lacks_items or values[-1:] == [final]):
            # The step that made the value was not recorded, so only its loop can be named.
            for loop in nodes_in(self._tree, ast.While, ast.For):
                if lines := list(filter(could_change, nodes_in(loop, ast.stmt))):
                    self.sentences.append(_with_values(REPEATED.about(number=loop.lineno), []))
                    return self._show(loop, *lines[:1])
        elif not changes or only_lacks_items:
            self._tell_conditions(since, until, could_change, says_skipped=True)
            if not self.sentences:  # No line could have changed it, so any may have been meant to.
                self._tell_conditions(since, until, lambda _line: True, says_skipped=True)
            is_as_given = _is_short(final) and self._steps[0].variables.get(name) == final
            if is_as_given and not changes and not name.isidentifier():
                still = diagnosis("unchanged", "At the end, `{name}` was still `{got}`")
                self.sentences.append(_with_values(still.about(name=name, got=final), []))
        elif _is_short(values[n]) and (wrong or values[n] == final):
            step, old = self._steps[until], self._steps[until - 1].variables.get(name)
            self._tell_conditions(since, until, could_change)
            has_a_reason = bool(self.sentences)
            told = diagnosis("set", "Line {number} set `{name}` to `{new}`")
            if _is_short(old) and old != values[n]:
                told = diagnosis(
                    "changed", "Line {number} changed `{name}` from `{old}` to `{new}`"
                )
            self._say(told.about(name=name, old=old, new=values[n]), step, self._line_of(step))
            if not (has_a_reason or wrong or is_folded):
                self._tell_conditions(until, self._last, could_change, says_skipped=True)

    def _changes_of(self, name: str) -> list[int]:
        """Return the index of each step that is known to have set or changed a variable."""
        return [
            index
            for index, step in enumerate(self._steps)
            if step.event in ("line", "round") and self._steps[index - 1].event != "folded"
            if name in step.changed or name in map(as_written, _targets_of(self._line_of(step)))
        ]

    def _tell_conditions(
        self,
        since: int,
        until: int,
        is_wanted: Callable[[ast.stmt], bool] = lambda _line: False,
        says_skipped: bool = False,
    ) -> None:
        """Tell of the conditions between two steps that led to the later, or past a wanted line."""
        goal = self._steps[until]
        reached = None if goal.event == "end" else self._line_of(goal)
        found: dict[int, tuple[Step, list[ast.stmt]]] = {}
        for step in self._steps[since:until]:
            # A `while True` decides nothing.
            if step.event in ("true", "false") and as_written(self._line_of(step).test) != "True":
                branch = self._line_of(step)
                blocks = [branch.body, branch.orelse][:: 1 if step.event == "true" else -1]
                taken, other = (nodes_in(ast.Module(block, []), ast.stmt) for block in blocks)
                skipped = list(filter(is_wanted, other)) if isinstance(branch, ast.If) else []
                is_known = says_skipped and step.number in found
                if (skipped or reached in taken) and not is_known:
                    found[step.number] = step, skipped
        true = [pair for pair in found.values() if pair[0].event == "true"]
        told = true[-1:] or list(found.values())[:MAX_CONDITIONS]
        if not told:
            return self._tell_loop(reached, is_wanted)
        steps = [step for step, _skipped in told]
        message = ngettext(
            "The condition on line {numbers} was `{truth}`",
            "The conditions on lines {numbers} were `{truth}`",
            len(told),
            numbers=[step.number for step in steps],
            truth=bool(true),
        )
        values = [value for step in steps for value in _values(step, self._line_of(step).test)]
        self.sentences.append(_with_values(replace(message, id="condition"), values))
        self._show(*map(self._line_of, steps))
        if says_skipped and len(told) == 1 and (skipped := told[0][1]):
            so = diagnosis("skipped", "So Python skipped line {number}.", number=skipped[0].lineno)
            self.sentences.append(so)
            self._show(skipped[0])
        elif says_skipped and true and isinstance(reached, ast.Return):
            self._say(diagnosis("left", "So the function ended on line {number}"), goal)

    def _tell_loop(self, reached: ast.stmt | None, is_wanted: Callable[[ast.stmt], bool]) -> None:
        """Tell of a `for` loop that skipped a wanted line, or of the `range` that repeated one."""
        for loop in nodes_in(self._tree, ast.For):
            items, inside = as_written(loop.iter), nodes_in(loop, ast.stmt)[1:]
            # The step after the loop's first line has the value that it goes through.
            step = next((each for each in self._steps if items in each.values), None)
            is_empty = step and re.fullmatch(r"\[\]|range\((\d+), \1\)", step.values[items])
            if is_empty and any(map(is_wanted, inside)):
                told = diagnosis("no-rounds", "The loop on line {number} had no rounds")
            elif (
                step
                and reached in inside
                and items.startswith("range(")
                and _values(step, loop.iter)
            ):
                told = REPEATED
            else:
                continue
            assert step
            used = _values(step, loop.iter) or _values(step, ast.Expr(loop.iter))
            self.sentences.append(_with_values(told.about(number=loop.lineno), used))
            return self._show(loop, *list(filter(is_wanted, inside))[:1])

    def _say(self, event: Message, step: Step, line: Any = None) -> None:
        """Add a sentence on a step, with the values that `line` used in it, and show its line."""
        used = _values(step, line.value) if getattr(line, "value", None) else []
        known = event.values.get("name")
        used = [each for each in used if each.values["name"] != known or "old" not in event.values]
        self.sentences.append(_with_values(event.about(number=step.number), used))
        self._show(ast.Pass(lineno=step.number, end_lineno=step.number))

    def _show(self, *lines: ast.stmt) -> None:
        self.lines += [replace(self._source.location(each), is_blamed=False) for each in lines]

    def _line_of(self, step: Step) -> Any:
        """Return the statement that a step ran."""
        kinds = {"true": (ast.If, ast.While), "false": (ast.If, ast.While), "round": (ast.For,)}
        lines = nodes_in(self._tree, *kinds.get(step.event, (ast.stmt,)))
        return [line for line in lines if line.lineno <= step.number <= line.end_lineno][-1]


def _is_return(line: ast.stmt) -> bool:
    return isinstance(line, ast.Return)


def _targets_of(line: ast.stmt) -> list[ast.AST]:
    """Return what a statement assigns to, unless it has a block of its own."""
    return [] if hasattr(line, "body") else [node for node in ast.walk(line) if is_target(node)]


def _changes(line: ast.stmt, name: str) -> bool:
    """Whether a statement assigns to a variable or a part of one, or calls its method."""
    changed = _targets_of(line)
    changed += [node.value for node in changed if isinstance(node, ast.Subscript)]
    match line:
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            changed.append(owner)
    return name in map(as_written, changed)


def _values(step: Step, node: ast.AST) -> list[Message]:
    """Return words such as "`step` was `20`" for each short value that an expression used."""
    texts = [text for text in map(as_written, _parts_of(node)) if _is_short(step.values.get(text))]
    return [_("`{name}` was `{value}`", name=text, value=step.values[text]) for text in texts]


def _parts_of(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the variables, calls and look-ups in an expression, and each sum that it compares."""
    for child in ast.iter_child_nodes(node):
        is_a_sum = isinstance(child, ast.BinOp) and not isinstance(node, ast.Compare)
        if isinstance(child, COMPOUND) or is_a_sum:
            yield from _parts_of(child)
        elif isinstance(child, ast.expr):
            yield child


def _with_values(event: Message, values: Sequence[Message]) -> Message:
    """Make a sentence of an event and a few values. Those of constants are the first to go."""
    distinct = list({repr(value.values): value for value in values}.values())
    distinct = sorted(distinct, key=lambda each: str(each.values["name"]).isupper())[:MAX_VALUES]
    text = "{event}: {used}." if distinct else "{event}."
    return Message(text, {**event.values, "event": event, "used": distinct}, id=event.id)


def _is_short(text: str | None) -> bool:
    """Whether a value's text is known, and is fit to be quoted in a sentence."""
    return bool(text and len(text) <= MAX_LENGTH and "…" not in text and text[0] != "<")
