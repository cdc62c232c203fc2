"""The one way in which a command says no."""


class Refusal(Exception):
    """Its text names the cause, for whoever typed the command. The command then exits with 2."""
