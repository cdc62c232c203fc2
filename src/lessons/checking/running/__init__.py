"""Calls an answer under a budget, and writes down what it did."""
