"""Where a prompt leads by way of a string that the parts of an application share: a URL, a label or a table."""
