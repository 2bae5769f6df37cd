"""Probabilities to text within the budget."""
