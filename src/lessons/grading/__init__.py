"""Grades notebooks: `grade.py` does it, and the command and the pytest plugin call that."""
