"""All that is particular to Claude Code: its hooks, settings and transcripts."""
