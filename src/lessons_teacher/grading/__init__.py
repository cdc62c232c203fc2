"""Grades a class's notebooks, for `lessons grade` and for `pytest --nbval`.

intake/ and platforms/ read the download, grade.py scores each hand-in with the help of runner/,
and reports/ writes the results. assignment.py ties the steps together.
"""
