"""The rules of Annalyn's infiltration."""


def can_fast_attack(knight_is_awake: bool) -> bool:
    """Return True when the knight is asleep."""
    return not knight_is_awake


def can_spy(knight_is_awake: bool, archer_is_awake: bool, prisoner_is_awake: bool) -> bool:
    """Return True when at least one of the three is awake."""
    return knight_is_awake or archer_is_awake or prisoner_is_awake


def can_signal_prisoner(archer_is_awake: bool, prisoner_is_awake: bool) -> bool:
    """Return True when the prisoner is awake and the archer is asleep."""
    return prisoner_is_awake and not archer_is_awake


def can_free_prisoner(
    knight_is_awake: bool, archer_is_awake: bool, prisoner_is_awake: bool, pet_dog_is_present: bool
) -> bool:
    """Return True when Annalyn can free her friend, with the dog or by sneaking in."""
    with_the_dog = pet_dog_is_present and not archer_is_awake
    by_sneaking = prisoner_is_awake and not knight_is_awake and not archer_is_awake
    return with_the_dog or by_sneaking


def stealth_attack_damage(annalyn_is_detected: bool) -> int:
    """Return 7 if Annalyn is detected, and 12 if she is not."""
    if annalyn_is_detected:
        return 7
    else:
        return 12
