"""The bug hunt's wrong function."""


def suspect(
    knight_is_awake: bool, archer_is_awake: bool, prisoner_is_awake: bool, pet_dog_is_present: bool
) -> bool:
    """Return True when Annalyn can free her friend, with the dog or by sneaking in."""
    if archer_is_awake:
        return False
    if knight_is_awake:
        return pet_dog_is_present
    return prisoner_is_awake
