"""Checks an answer against an exercise. It knows no lesson, no notebook and no page."""
