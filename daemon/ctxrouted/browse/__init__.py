"""Questions about the code itself: a map, an outline, references, the graph."""
