"""The ctxroute daemon: warm indexes, ranking and packing."""

import os


def use_one_thread() -> None:
    """Call before numpy is imported. Threads gain nothing on arrays this small, and they spin."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
