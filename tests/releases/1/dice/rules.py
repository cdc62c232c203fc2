def is_double(first: int, second: int) -> bool:
    """Return True when both dice show the same number."""
    return first == second
