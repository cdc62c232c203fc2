"""Judges what an answer did, and puts it into words."""
