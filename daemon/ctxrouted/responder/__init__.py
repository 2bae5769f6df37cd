"""What the daemon does about each event of a conversation."""
