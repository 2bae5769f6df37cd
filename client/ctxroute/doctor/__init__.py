"""Finding out whether ctxroute works here, and describing it for a bug report."""
