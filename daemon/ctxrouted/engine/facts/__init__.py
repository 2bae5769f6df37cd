"""Exact facts about what a prompt names."""
