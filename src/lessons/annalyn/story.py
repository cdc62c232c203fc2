"""The five facts about the camp, and the reason behind each rule, in words."""

from collections.abc import Mapping
from dataclasses import dataclass

from lessons.language import Message, _


@dataclass(frozen=True)
class Fact:
    label: Message
    when_true: Message
    when_false: Message

    def told(self, value: bool) -> Message:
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
