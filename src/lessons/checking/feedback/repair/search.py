"""Chooses the repair to show: the smallest edit, or pair of edits, that makes every case pass."""

import ast
import warnings
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice
from operator import ge

from lessons.checking.answers.answer import Answer
from lessons.checking.compare import is_open_ended
from lessons.checking.exercise import Outcome
from lessons.checking.feedback.lint import RULES
from lessons.checking.feedback.repair.edits import Edit, EditContext, altered, with_habits
from lessons.checking.feedback.repair.expressions import expression_edits, swapped_and_or
from lessons.checking.feedback.repair.messages import (
    ADDITION,
    LINT,
    MOVE,
    NEUTRAL,
    SIZES,
    SUBSTITUTION,
)
from lessons.checking.feedback.repair.statements import statement_edits
from lessons.checking.feedback.repair.workbench import OutOfWork, Workbench, is_safe_to_edit
from lessons.checking.feedback.trees import functions_in, model_tree
from lessons.checking.result import Attempt, Finding
from lessons.checking.running.isolation import per_thread_streams, seeded
from lessons.checking.running.limits import tracing_left_on
from lessons.checking.running.source import Source, nodes_in, statements_of
from lessons.checking.running.values import shorten

MAX_RIVALS = 4  # Equally small repairs to compare.
MAX_SECOND_ROUNDS = 6
ORDER = list(SIZES)  # Of the kinds of edit, the likeliest first.


def find_repairs(answer: Answer, attempt: Attempt, outcomes: Sequence[Outcome]) -> Attempt:
    """Return the attempt with the repair that makes it pass, or else with an edit that helps.

    It tries single edits and then pairs, until its budget of work runs out, so it may find neither.
    The attempt is returned unchanged if edited copies of the answer are not safe to run.
    """
    if not is_safe_to_edit(answer):
        return attempt
    search = _Search(answer, attempt, outcomes)
    quietly = warnings.catch_warnings(action="ignore")  # Python frowns on many of the edits.
    until_out_of_work = suppress(OutOfWork, RecursionError)
    with seeded(), per_thread_streams(), tracing_left_on(), quietly, until_out_of_work:
        search.try_single_edits()
        if not search.singles:
            search.try_pairs()
    return replace(attempt, repairs=search.best_repair(), partial_repair=search.best_partial())


@dataclass
class _Candidate:
    """An edit that brings the failing case closer to right, and how the code does after it."""

    source: Source
    edit: Edit
    size: int
    finding: Finding
    closeness: float  # On the failing case.
    # How many more of the model's features the code has than before. An edit that leads towards
    # the model is less often a coincidence.
    gain: int
    length: int  # Of the code after it, in nodes.
    scores: Sequence[float] = ()  # On a sample of the cases.

    @property
    def is_convincing(self) -> bool:
        """Whether the edit is a lint rule's, or a substitution that leads towards the model.

        Such an edit is unlikely to help by chance, even if it does not fix everything.
        """
        return self.size == LINT or (self.gain > 0 and self.size == SUBSTITUTION)


class _Search:
    """Tries edits on a Workbench, and keeps those that help."""

    def __init__(self, answer: Answer, attempt: Attempt, outcomes: Sequence[Outcome]) -> None:
        self._answer, self._replay = answer, attempt.replay
        self._bench = Workbench(answer, attempt.sources, outcomes)
        self._failing = next(index for index, outcome in enumerate(outcomes) if outcome.fault)
        self._model = _features(model_tree(answer.exercise.model))
        self._first_scores: Sequence[float] = ()
        self.singles: list[_Candidate] = []  # Each makes every case pass.
        self._pairs: list[tuple[_Candidate, _Candidate]] = []
        self._helpful: list[_Candidate] = []
        self._certain: list[Finding] = []

    def try_single_edits(self) -> None:
        """Try each edit, the smallest first, and keep those that repair the answer or help it.

        It stops once the remaining edits are all larger than a repair that it has found.
        """
        self._first_scores = self._bench.scores()
        for candidate in self._improvements(self._failing, ADDITION):
            if self._bench.first_failing_case() is None:
                self.singles.append(candidate)
            elif candidate.size == LINT or (candidate.size < ADDITION and candidate.gain >= 0):
                self._helpful.append(replace(candidate, scores=self._bench.scores()))

    def try_pairs(self) -> None:
        """For each of the most helpful edits, look for a second one that finishes the repair."""
        start = sum(self._first_scores)
        firsts = [c for c in self._helpful if sum(c.scores) > start]
        for first in sorted(firsts, key=lambda each: -sum(each.scores))[:MAX_SECOND_ROUNDS]:
            with self._bench.editing(first.source, first.edit):
                failing = self._bench.first_failing_case() or 0
                # Closing the generator takes its edit back, before the first is taken back.
                with closing(self._improvements(failing, MOVE)) as seconds:
                    finishing = (each for each in seconds if self._finishes(first, each))
                    self._pairs += [(first, second) for second in islice(finishing, 1)]

    def _finishes(self, first: _Candidate, second: _Candidate) -> bool:
        return _is_plausible(first, second) and self._bench.first_failing_case() is None

    def best_repair(self) -> list[Finding]:
        """Return the findings of the likeliest full repair, or an empty list if there is none.

        If equally likely substitutions disagree about the cause, one neutral finding marks the
        line.
        """
        if self.singles:
            best = min(map(_rank, self.singles))
            rivals = [each.finding for each in self.singles if _rank(each) == best]
            # At a threshold, other signs and numbers may pass too, but for the very same reason.
            is_guess = self.singles[0].size == SUBSTITUTION and rivals[0].message.id != "boundary"
            if is_guess and len({rival.message.id for rival in rivals}) > 1:
                whole_lines = [replace(each, start=0, end=0) for each in rivals[0].locations]
                return [Finding(NEUTRAL, whole_lines, rivals[0].fixed)]
            # Of two lines with the same name in them, the later is the one that was copied.
            return rivals[-1:] if rivals[0].message.id == "name" else rivals[:1]
        if not self._pairs:
            return []
        first, second = min(self._pairs, key=lambda pair: _rank(*pair))
        if first.source is second.source:
            return [replace(first.finding, fixed=second.finding.fixed), second.finding]
        return [first.finding, second.finding]

    def best_partial(self) -> Finding | None:
        """Return the finding of a lint rule that helps and spoils no case, or that is certain.

        A strategy may do better by luck, so there no edit counts as helping.
        """
        for each in () if is_open_ended(self._answer.exercise) else self._helpful:
            if each.size == LINT and all(map(ge, each.scores, self._first_scores)):
                return replace(each.finding, fixed="")
        return next(iter(self._certain), None)

    def _improvements(self, case: int, largest: int) -> Generator[_Candidate]:
        """Make each edit in turn, and yield it, still made, if it brings this case closer.

        It stops at an edit larger than `largest` or than a repair already found, or at MAX_RIVALS
        repairs. Raises OutOfWork when the budget is spent.
        """
        # An endless loop scores 0, but to turn it into an error is no improvement.
        before, likeness = self._bench.closeness(case) or 0.05, self._likeness()
        for size, source, edit in self._edits(case):
            is_settled = self.singles and size > self.singles[0].size
            if size > largest or is_settled or len(self.singles) == MAX_RIVALS:
                return
            with self._bench.editing(source, edit) as is_valid:
                if is_valid and (closeness := self._bench.closeness(case)) > before:
                    finding, gain = self._finding(source, edit, size), self._likeness() - likeness
                    length = len(list(ast.walk(self._bench.trees[source])))
                    yield _Candidate(source, edit, size, finding, closeness, gain, length)

    def _edits(self, case: int) -> list[tuple[int, Source, Edit]]:
        """Return the edits to try for this case, each with its size and source, the smallest first.

        An open-ended exercise gets only those of the lint rules. This runs the case, and spends
        some of the budget, so it may raise OutOfWork.
        """
        exercise, lesson = self._answer.exercise, self._answer.lesson
        outcome, lines_run = self._bench.trace(case)
        found = []
        trees = self._bench.trees
        functions = [(source, each) for source in trees for each in functions_in(trees[source])]
        for source, tree in functions:
            steps = [step for step in self._replay if step.function == source.name]
            context = EditContext(source, tree, exercise, lesson, outcome, steps, lines_run)
            lints = with_habits(edit for rule in RULES for edit in rule(context))
            found += [(LINT, source, edit) for edit in lints if edit.changes]
            if not self._helpful:  # No edit has been made, so this is the learner's own code.
                certain = [e for e in lints if e.is_certain and _is_felt(e, lines_run)]
                self._certain += [replace(self._finding(source, e, -1), fixed="") for e in certain]
            if not is_open_ended(exercise):  # There, another number may only be luckier.
                general = with_habits([*expression_edits(context), *statement_edits(context)])
                general += swapped_and_or(context)
                general.sort(key=lambda edit: ORDER.index(edit.message.id))
                found += [(SIZES[edit.message.id], source, edit) for edit in general]
        self._bench.spend(15 * len(found))
        return sorted(found, key=lambda each: each[0])

    def _finding(self, source: Source, edit: Edit, size: int) -> Finding:
        tree = self._bench.trees[source]
        locations = [source.location(node) for node in edit.nodes]
        part = shorten(locations[0].part or locations[0].line.strip(), 80) if locations else ""
        whole = ast.Module([], []) if source.is_program else tree
        fixed = ast.unparse(altered(whole, body=statements_of(tree)))
        return Finding(edit.message.about(part=part), locations, fixed, is_lint=size == LINT)

    def _likeness(self) -> int:
        """Count the operators, constants and calls that the edited code shares with the model."""
        theirs = sum(map(_features, self._bench.trees.values()), Counter[object]())
        return (theirs & self._model).total()


def _is_felt(edit: Edit, lines_run: set[int]) -> bool:
    """Whether a mistake has a part in the failing case: its line ran, or it hides other lines."""
    return edit.nodes[0].lineno in lines_run or edit.message.id == "unreachable"


def _rank(*repair: _Candidate) -> tuple[int, int, int]:
    """Return a key by which the likelier of two equally large repairs sorts first.

    The likelier touches fewer lines, then is more like the model, and then leaves shorter code.
    """
    lines = {location.key for each in repair for location in each.finding.locations}
    return len(lines), -sum(each.gain for each in repair), repair[-1].length


def _is_plausible(first: _Candidate, second: _Candidate) -> bool:
    """Whether two edits look like two mistakes undone. Any two can fix a lot by chance.

    They must touch different nodes. Each must be a lint
    rule's, or lead towards the model, or be neutral beside a convincing one.
    """
    if {*first.edit.nodes} & {*second.edit.nodes}:
        return False
    return all(
        each.size == LINT or each.gain > 0 or (each.gain == 0 and other.is_convincing)
        for each, other in ((first, second), (second, first))
    )


def _features(tree: ast.AST) -> Counter[object]:
    """Count a function's operators, constants and calls, whatever its variables are called."""
    features = Counter[object]()
    for node in nodes_in(tree, ast.expr, ast.AugAssign):
        children = ast.iter_child_nodes(node)
        constants = [repr(child.value) for child in children if type(child) is ast.Constant]
        operators = [*getattr(node, "ops", []), *filter(None, [getattr(node, "op", None)])]
        for operator in operators:
            features.update([type(operator), (type(operator), *constants)])
        if isinstance(node, ast.Constant) and len(repr(node.value)) < 20:
            features[repr(node.value)] += 1
        if isinstance(node, ast.Call):
            features[ast.unparse(node.func).rpartition(".")[2]] += 1
    return features
