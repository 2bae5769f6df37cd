"""Each agent's hook JSON, translated to and from our own events and replies."""
