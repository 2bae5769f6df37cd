"""A project on the disk: its root, its files and their types, and git."""
