"""Runs a student's notebook in a separate process, within limits on time and memory.

There are three processes. The supervisor is the grader itself. It starts a server, which loads
IPython once and forks a worker for each notebook. The worker runs the cells, and reports back.

A stage is one piece of the worker's job, with its own timeout: its start-up, a top-level
statement, or the run of one answer on its cases. A failure is what ends a stage from outside:
"time", "memory" or "crash".
"""
