"""A prompt and an index to a probability for each file and span."""
