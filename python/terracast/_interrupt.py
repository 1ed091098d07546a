"""Makes calls into the library answer Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from . import _core


def interruptible[T](work: Callable[[], T]) -> T:
    """Runs the work on a thread of its own, since Python handles signals only on a main thread that is free.

    An interrupt is raised at once. The work ends at the library's next check, and the interpreter waits for that.
    """
    stop = _core.Stop()
    pool = ThreadPoolExecutor(1, "terracast")
    try:
        return pool.submit(stop.watch, work).result()
    finally:
        stop.request()
        pool.shutdown(wait=False)
