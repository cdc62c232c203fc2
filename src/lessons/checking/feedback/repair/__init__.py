"""Proves a line at fault, by finding one or two small edits of it that make every case pass."""
