"""Picks the one main thing to say about a failure, from all that the analysers offer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from lessons.checking.feedback import analysers, declared_mistakes, differences
from lessons.checking.feedback.account import Account
from lessons.checking.feedback.failure import Failure
from lessons.checking.result import Finding
from lessons.checking.running.problem import Location
from lessons.language import Message, _

Analyser = Callable[[Failure], Iterator[Finding]]

# The first of these that finds something gives the diagnosis.
PRIORITIES: list[Analyser] = [
    # The function, or something that it needs, is not where it should be.
    analysers.helper_not_run,
    analysers.swapped_parameters,
    analysers.never_called,
    analysers.method_out_of_reach,
    analysers.call_does_not_fit,
    analysers.indented_command,
    analysers.unknown_name,
    analysers.unfinished_helper,
    # A cause that is known for certain, or that an edit has proved.
    analysers.lint_repair,
    analysers.wrong_argument,
    analysers.exception_cause,
    analysers.partial_repair,
    declared_mistakes.known_mistake,
    analysers.shared_variable,
    analysers.full_repair,
    analysers.blank_left,
    analysers.missing_return,
    analysers.missing_raise,
    # True of the code or of its results, but they blame no line.
    analysers.general_exception,
    analysers.unused_parameter,
    analysers.authors_pattern,
]


@dataclass(frozen=True)
class Diagnosis:
    """All that a card says about the cause of a failure."""

    messages: Sequence[Message] = ()
    locations: Sequence[Location] = ()  # The lines to show.
    facts: Sequence[Message] = ()  # How the results differ, where that is not the diagnosis itself.
    account: Sequence[Message] = ()


def diagnose(failure: Failure) -> Diagnosis:
    """Ask the analysers in order of priority, and return the first finding as a Diagnosis.

    A repair of two edits gives both messages. A finding with no lines marks those of the repair.
    An account of what the code did is added, unless a line is blamed at which Python did not stop.
    How the results differ is added if there is little else to say.
    """
    findings = ((analyser, _ask(analyser, failure)) for analyser in PRIORITIES)
    analyser, main = next((pair for pair in findings if pair[1]), (None, None))
    repairs = failure.attempt.repairs
    if main in repairs and len(repairs) > 1:
        return Diagnosis([_with_line_number(each) for each in repairs], failure.repaired_lines)
    blamed = [*(main.locations if main else ())] or failure.repaired_lines
    error_line = failure.problem.stack[-1:] if failure.problem else []
    is_told = failure.is_a_symptom or (blamed and (blamed != error_line or repairs))
    account = None if is_told else failure.guard.call(Account, failure)
    sentences, quoted = (account.sentences, account.lines) if account else ([], [])
    difference = None if blamed else _ask(differences.difference, failure)
    facts = [difference.message] if difference and not (main and sentences) else []
    if not main:
        return Diagnosis(facts, quoted, [], sentences)
    # A known mistake or a lint rule already says what the pattern in the results would.
    if analyser in (analysers.full_repair, analysers.unused_parameter) and failure.pattern:
        facts = [failure.pattern]
    return Diagnosis([main.message], [*blamed, *quoted], facts, sentences)


def _with_line_number(finding: Finding) -> Message:
    """Return a finding's message, led by the number of its line if it has one."""
    if not finding.locations:
        return finding.message
    number = finding.locations[0].number
    numbered = _("Line {number}: {message}", number=number, message=finding.message)
    return replace(numbered, id=finding.message.id)


def _ask(analyser: Analyser, failure: Failure) -> Finding | None:
    """Return an analyser's first finding, or None if it has none or fails."""
    finding: Finding | None = failure.guard.call(
        lambda: next(analyser(failure), None), name=analyser.__name__
    )
    return finding
