"""The HTTP routes, and starting and stopping the process that serves them."""
