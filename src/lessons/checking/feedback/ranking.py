"""Picks the one main thing to say about a failure, from all that the analysers offer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from lessons.checking.feedback import analysers, declared_mistakes, differences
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
    analysers.call_does_not_fit,
    analysers.indented_command,
    analysers.unknown_name,
    analysers.unfinished_helper,
    # A cause that is known for certain, or that an edit has proved.
    analysers.lint_repair,
    analysers.wrong_argument,
    analysers.exception_cause,
    declared_mistakes.known_mistake,
    analysers.shared_variable,
    analysers.full_repair,
    analysers.missing_return,
    analysers.missing_raise,
    analysers.partial_repair,
    # True of the code or of its results, but they blame no line.
    analysers.general_exception,
    analysers.unused_parameter,
    analysers.authors_pattern,
    analysers.unused_helper,
    analysers.unchanged_key,
    differences.difference,
]


@dataclass(frozen=True)
class Diagnosis:
    """All that a card says about the cause of a failure."""

    messages: list[Message]
    locations: list[Location]  # The lines to mark.
    facts: list[Message]  # How the results differ, where that is not the diagnosis itself.


def diagnose(failure: Failure) -> Diagnosis:
    """Ask the analysers in order of priority, and return the first finding as a Diagnosis.

    A repair of two edits gives both messages. A finding with no lines marks those of the repair.
    How the results differ, and the author's pattern, are added as facts. With no finding, the
    Diagnosis is empty.
    """
    findings = ((analyser, _ask(analyser, failure)) for analyser in PRIORITIES)
    analyser, main = next((pair for pair in findings if pair[1]), (None, None))
    if main is None:
        return Diagnosis([], [], [])

    # A known mistake already says what the pattern in the results would.
    pattern = None if analyser is declared_mistakes.known_mistake else failure.pattern
    difference = _ask(differences.difference, failure)
    facts = [difference and difference.message, pattern]
    other_facts = [fact for fact in facts if fact and fact.id != main.message.id]
    repairs = failure.attempt.repairs
    if main in repairs and len(repairs) > 1:
        both = [_with_line_number(repair) for repair in repairs]
        other_facts.append(_("Two things need mending."))
        return Diagnosis(both, failure.repaired_lines, other_facts)
    return Diagnosis([main.message], [*main.locations] or failure.repaired_lines, other_facts)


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
