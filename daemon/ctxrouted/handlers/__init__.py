"""One handler for each job that an event may call for."""
