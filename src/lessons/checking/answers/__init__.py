"""Finds each answer in the text of a notebook's cells, and runs it with only what it needs.

cells.py reads a cell as statements, and names.py lists the names that each uses and binds.
needs.py picks the statements that an answer needs, and program.py runs those in a new namespace.
answer.py tries one version of an answer on its cases, and versions.py chooses which one counts.
"""
