"""Answers for when the daemon is down, frozen or still building its first index."""
