"""The ctxroute daemon: warm indexes, ranking and packing."""
