"""The built-in plugins, and the host that runs them beside other people's."""
