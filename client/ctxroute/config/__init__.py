"""What the user has chosen: settings, switches and keywords."""
