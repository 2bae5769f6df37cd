"""Carrying work from one context window to the next."""
