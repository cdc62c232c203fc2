"""Turns a download into hand-ins. Start at `gather` in handins.py."""
