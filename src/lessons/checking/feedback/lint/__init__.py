"""Patterns in code that are typical of beginners' mistakes.

A rule takes one function, and yields for each suspicious place the edit that would undo the
mistake. The learner hears of it only if that edit improves the failing case, or if the rule is
certain and the place has a part in that case.
"""

from collections.abc import Callable, Iterator

from lessons.checking.feedback.lint import returns_and_loops, values
from lessons.checking.feedback.repair.edits import Edit, EditContext

RULES: list[Callable[[EditContext], Iterator[Edit]]] = [  # The most telling first.
    returns_and_loops.condition_never_changes,
    values.library_rebound,
    values.self_left_out,
    values.parameter_overwritten,
    values.function_not_called,
    values.none_kept,
    values.always_true,
    values.quoted_value,
    values.types_compared,
    values.list_in_list,
    returns_and_loops.print_for_return,
    returns_and_loops.unreachable,
    returns_and_loops.return_in_loop,
    returns_and_loops.return_decides_alone,
    values.value_thrown_away,
    values.copied_value,
    values.key_as_variable,
    values.result_overwritten,
    returns_and_loops.list_changed_in_loop,
    returns_and_loops.loop_variable_replaced,
    returns_and_loops.reset_in_loop,
    returns_and_loops.best_never_updated,
]
