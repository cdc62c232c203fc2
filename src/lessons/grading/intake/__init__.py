"""Reads a download: its archives, its notebooks, and who handed each in."""
