"""Runs a student's answers in a separate process, within limits on time and memory.

There are three processes. The supervisor is the grader itself. It starts a server, which loads the
lessons once and forks a worker for each notebook. The worker tries one answer at a time, and
reports what each did. If a step hangs or kills it, a new worker goes on without that step.
"""
