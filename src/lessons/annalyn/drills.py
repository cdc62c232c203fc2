"""Ungraded practice: the drills on booleans and `if`, and the bug hunt's wrong function."""

from itertools import product

from lessons.checking.drills import gap, mend, shuffle


def is_dark(sun_is_up: bool) -> bool:
    """Return True when the sun is not up."""
    return not sun_is_up


def can_see(has_torch: bool, moon_is_out: bool) -> bool:
    """Return True when there is a torch, a moon, or both."""
    return has_torch or moon_is_out


def can_light_fire(has_wood: bool, is_raining: bool) -> bool:
    """Return True when there is wood and no rain."""
    return has_wood and not is_raining


def can_hunt(has_bow: bool, has_sling: bool, is_day: bool) -> bool:
    """Return True when it is day and she has a bow or a sling."""
    return (has_bow or has_sling) and is_day


def is_quiet(owl_hoots: bool, wolf_howls: bool) -> bool:
    """Return True when neither animal makes a sound."""
    return not (owl_hoots or wolf_howls)


def arrows_carried(has_quiver: bool) -> int:
    """Return 20 with a quiver, and 3 without."""
    if has_quiver:
        return 20
    else:
        return 3


def hours_to_walk(is_raining: bool) -> int:
    """Return 5 in the rain, and 3 when it is dry."""
    hours = 3
    if is_raining:
        hours = 5
    return hours


ONE, TWO, THREE = (list(product((False, True), repeat=count)) for count in (1, 2, 3))
DRILLS = [
    gap(is_dark, ONE, "not sun_is_up"),
    mend(can_see, TWO, "or moon_is_out", "or has_torch"),
    gap(can_light_fire, TWO, "not is_raining"),
    mend(can_hunt, THREE, "(has_bow or has_sling)", "has_bow or has_sling"),
    mend(is_quiet, TWO, " or ", " and "),
    gap(arrows_carried, ONE, "has_quiver"),
    shuffle(hours_to_walk, ONE, 2, 3, 4, 1),
]


# The bug hunt's function. It claims to do an exercise's job, and is wrong on a few inputs.
def suspect(
    knight_is_awake: bool, archer_is_awake: bool, prisoner_is_awake: bool, pet_dog_is_present: bool
) -> bool:
    """Return True when Annalyn can free her friend, with the dog or by sneaking in."""
    if archer_is_awake:
        return False
    if knight_is_awake:
        return pet_dog_is_present
    return prisoner_is_awake
