"""Finds what to say about a wrong answer. Nothing here can change a grade."""
