"""Runs other people's code within limits, and records what it did as plain data."""
