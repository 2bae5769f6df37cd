"""Settings of the interpreter and the C library that suit a process which holds large indexes."""

import ctypes
import gc
import os

_M_ARENA_MAX = -8
_libc = ctypes.CDLL(None)


def tune() -> None:
    """Call first. The number of threads counts only if numpy is not imported yet."""
    # Threads gain nothing on arrays this small, and they spin.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    # Importing and parsing make many objects and few cycles.
    gc.set_threshold(50_000)
    if hasattr(_libc, "mallopt"):  # by default each thread keeps a heap of its own
        _libc.mallopt(_M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """The C library keeps what indexing has freed, until it is asked to let go."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
