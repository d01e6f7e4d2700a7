"""What one call costs."""

import gc
from time import process_time


def timed(function, *args, **options):
    """Its result, and its CPU seconds."""
    gc.collect()  # so that it does not pay for the garbage of another
    start = process_time()
    return function(*args, **options), process_time() - start
