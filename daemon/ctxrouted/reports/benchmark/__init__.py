"""Measuring the routing on a repository's own history."""
