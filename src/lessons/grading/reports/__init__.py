"""Writes the results: the gradebook, the pages that people read, and the files on disk."""
