"""Builds what students get from a lesson's source: its notebooks, and the website."""
