"""Runs a notebook in a process of its own, within limits."""
