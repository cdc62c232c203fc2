"""Turns a lesson's folder into its handout and solution, and checks it for mistakes."""
