"""Patterns in code that are typical of beginners' mistakes.

A rule takes one function, and yields for each suspicious place the edit that would undo the
mistake. The learner hears of it only if that edit improves the failing case.
"""

from collections.abc import Callable, Iterator

from lessons.checking.feedback.lint import control_flow, values
from lessons.checking.feedback.repair.edits import Edit, EditContext

RULES: list[Callable[[EditContext], Iterator[Edit]]] = [  # The most telling first.
    values.library_rebound,
    values.self_left_out,
    values.parameter_overwritten,
    values.function_not_called,
    values.none_kept,
    values.always_true,
    values.quoted_value,
    values.types_compared,
    values.list_in_list,
    control_flow.print_for_return,
    control_flow.unreachable,
    control_flow.return_in_loop,
    control_flow.return_decides_alone,
    control_flow.return_before_a_step,
    values.value_thrown_away,
    values.copied_value,
    values.key_as_variable,
    values.result_overwritten,
    control_flow.list_changed_in_loop,
    control_flow.loop_variable_replaced,
    control_flow.reset_in_loop,
    control_flow.best_never_updated,
    control_flow.condition_never_changes,
]
