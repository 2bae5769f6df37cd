"""Starting, calling and stopping the daemon."""
