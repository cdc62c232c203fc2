"""The bug hunt's wrong function."""

from lessons.virtual_pet.rules import Pet


def suspect(pet: Pet) -> Pet:
    """Take the four steps of one tick, in order. Return the pet."""
    pet["sleep"] += 1
    if pet["sleep"] >= 80:
        pet["sleep"] = 0
        pet["hunger"] += 9
    pet["hunger"] += 1
    if pet["hunger"] >= 80:
        pet["health"] -= 1
    if pet["health"] >= 80:
        pet["money"] += 1
    return pet
