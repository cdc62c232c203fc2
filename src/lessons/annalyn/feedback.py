"""Explains a wrong answer about the camp: the story behind each row, and patterns in the table."""

import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from lessons.checking.exercise import Explanation, Figure, Outcome
from lessons.checking.running.limits import Function
from lessons.checking.running.runner import Case, Observation
from lessons.checking.running.values import short_repr
from lessons.language import Message, _, diagnosis


@dataclass(frozen=True)
class Fact:
    """One of the five things about the camp that can be true or false."""

    label: Message
    when_true: Message
    when_false: Message

    def in_words(self, value: bool) -> Message:
        return self.when_true if value else self.when_false


FACTS = {
    "knight_is_awake": Fact(_("Knight awake"), _("the knight is awake"), _("the knight is asleep")),
    "archer_is_awake": Fact(_("Archer awake"), _("the archer is awake"), _("the archer is asleep")),
    "prisoner_is_awake": Fact(
        _("Prisoner awake"), _("the prisoner is awake"), _("the prisoner is asleep")
    ),
    "pet_dog_is_present": Fact(_("Dog present"), _("the dog is here"), _("the dog is at home")),
    "annalyn_is_detected": Fact(
        _("Annalyn detected"), _("Annalyn has been seen"), _("Annalyn is hidden")
    ),
}

ACTIONS = {
    "can_fast_attack": _("Fast attack"),
    "can_spy": _("Spy"),
    "can_signal_prisoner": _("Signal the prisoner"),
    "can_free_prisoner": _("Free the prisoner"),
    "stealth_attack_damage": _("Stealth attack damage"),
}


def reason(rule: str, camp: Mapping[str, bool]) -> Message:
    """Return a sentence that says why the named rule gives the result that it does in this camp.

    `camp` maps names from FACTS to booleans. An unknown rule is taken for `stealth_attack_damage`.
    """
    knight, archer, prisoner, dog, detected = (camp.get(fact) for fact in FACTS)
    match rule:
        case "can_fast_attack" if knight:
            return _("The knight is awake, and already in his armour.")
        case "can_fast_attack":
            return _("A sleeping knight has no time to put on his armour.")
        case "can_spy" if knight or archer or prisoner:
            return _("Someone is awake, and one is enough to give something away.")
        case "can_spy":
            return _("All three are asleep, and sleepers give nothing away.")
        case "can_signal_prisoner" if archer:
            return _("The archer is awake, and she knows every bird call.")
        case "can_signal_prisoner" if prisoner:
            return _("The prisoner hears the bird call, and the archer sleeps through it.")
        case "can_signal_prisoner":
            return _("A sleeping prisoner hears no signal.")
        case "can_free_prisoner" if archer:
            return _("The archer is awake, and no plan gets past her.")
        case "can_free_prisoner" if dog:
            return _("With the dog, a sleeping archer is all that Annalyn needs.")
        case "can_free_prisoner" if knight:
            return _("The knight is awake, and there is no dog to scare him.")
        case "can_free_prisoner" if prisoner:
            return _("Both kidnappers are asleep and the prisoner is ready: they can tiptoe away.")
        case "can_free_prisoner":
            return _("Without the dog, a sleeping prisoner would be startled and wake the camp.")
    if detected:
        return _("Annalyn has been seen, so her attack is no surprise.")
    return _("Nobody has seen Annalyn, so her attack is a surprise.")


Row = tuple[bool, ...]
Table = Mapping[Row, object]


def diagnose_table(parameters: Sequence[str], outcomes: Sequence[Outcome]) -> Message | None:
    """Name the misconception that the learner's whole truth table shows, if it shows one.

    It returns the first message from `_patterns`, or None if any result has the wrong type.
    """
    if any(type(each.seen.value) is not type(each.expected) for each in outcomes):
        return None
    yours = {each.args: each.seen.value for each in outcomes}
    right = {each.args: each.expected for each in outcomes}
    return next(_patterns(yours, right, [FACTS[name] for name in parameters]), None)


def _patterns(yours: Table, right: Table, facts: Sequence[Fact]) -> Iterator[Message]:
    """Yield a diagnosis for each known way in which their truth table differs, the clearest first.

    The ways are a constant answer and the exact opposite. For a boolean rule they are also one fact
    inverted, a single True row, a condition too many, and a fact ignored.
    """
    answers = set(yours.values())
    if len(answers) == 1:
        yield diagnosis(
            "constant-answer",
            "Your function returns `{answer}` whatever it is given. The result must depend on "
            "its parameters.",
            answer=short_repr(answers.pop()),
        )
    if answers == set(right.values()) and all(yours[row] != right[row] for row in right):
        yield diagnosis("opposite", "Your answer is the exact opposite of the rule, in every row.")
    if any(type(answer) is not bool for answer in right.values()):
        return
    for place, fact in enumerate(facts):
        if all(yours[row] == right[_flipped(row, place)] for row in right):
            yield diagnosis(
                "part-inverted",
                "One part is the wrong way around: where {this}, you answer as if {that}. "
                "Look for a `not` that is missing, or one too many.",
                this=fact.when_true,
                that=fact.when_false,
            )
    if sum(map(bool, yours.values())) == 1 and sum(map(bool, right.values())) > 4:
        yield diagnosis(
            "one-example",
            "Your function says `True` in one situation only. A rule has to fit every "
            "situation, not just one example.",
        )
    for (place, fact), value in product(enumerate(facts), (True, False)):
        if all(yours[row] == (right[row] and row[place] == value) for row in right):
            yield diagnosis(
                "needless-condition",
                "You only say `True` when {fact}, and the rule does not always need that.",
                fact=fact.in_words(value),
            )
    for place, fact in enumerate(facts):
        if all(yours[row] == yours[_flipped(row, place)] for row in yours):
            yield diagnosis(
                "fact-ignored",
                "It makes no difference to your function whether {fact}. To the rule, it does.",
                fact=fact.when_true,
            )


def _flipped(row: Row, place: int) -> Row:
    return (*row[:place], not row[place], *row[place + 1 :])


def answer_text(seen: Observation) -> Message | str:
    """Return what to write in a table for the learner's result."""
    return _("no result") if seen.problem else short_repr(seen.value, 30)


def truth_table(
    parameters: Sequence[str], outcomes: Iterable[Outcome], current: Case
) -> dict[str, object]:
    """Return the data for truth_table.html, with the row `current` outlined."""
    return {
        "current": current,
        "facts": [FACTS[name].label for name in parameters],
        "rows": [(o.args, answer_text(o.seen), o.expected, not o.fault) for o in outcomes],
    }


def explain_row(rule: Function, failure: Outcome, outcomes: Sequence[Outcome]) -> Explanation:
    """Tell the failing row as a scene in the camp, beside the rule's whole truth table."""
    parameters = list(inspect.signature(rule).parameters)
    camp = dict(zip(parameters, failure.args, strict=True))
    facts = [FACTS[name].in_words(value) for name, value in camp.items()]
    return Explanation(
        situation=_("Picture the camp: {facts}.", facts=facts),
        why=reason(rule.__name__, camp),
        figure=Figure("annalyn/truth_table.html", truth_table(parameters, outcomes, failure.args)),
    )
