"""Taking text apart and framing it: search terms, prompts, shell commands, and the wrapper."""
