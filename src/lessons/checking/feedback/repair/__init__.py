"""Proves that a line is at fault, by finding a small edit of it that makes the answer better."""
