"""The loaded projects and running conversations. Handlers, routes and tools reach the index only through here."""
