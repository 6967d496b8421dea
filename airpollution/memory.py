"""How a process that is ours alone takes memory and gives it back."""

import ctypes
import gc
import os
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def tune_memory() -> None:
    """Call before Arrow loads."""
    # Imports make a great many objects and no garbage.
    gc.set_threshold(500_000, 20, 20)
    if sys.platform != "linux" or not (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        return
    import resource

    # glibc would unmap each split's buffers, only to fault the same amount in for the next.
    mallopt(_M_MMAP_THRESHOLD, 32 << 20)
    mallopt(_M_TRIM_THRESHOLD, 128 << 20)
    # Arrow's allocator reserves 1 GB at once and glibc's 64 MB a thread, which `ulimit -v` counts.
    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "32MiB")
        mallopt(_M_ARENA_MAX, 2)
