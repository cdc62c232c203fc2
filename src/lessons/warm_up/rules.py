"""The one rule of the first notebook."""


def berries_left(picked: int, eaten: int) -> int:
    """Return how many berries are still in the basket."""
    return picked - eaten
