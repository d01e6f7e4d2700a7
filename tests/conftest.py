"""What keeps the tests apart from their order, the machine's load and the terminal."""

import os
import signal
import time

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from stass_sym.engine import budget

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever of our modules are loaded, and earlier tests decide which.
providers._get_local_constants = lambda: providers._local_constants

# A search's time limit counts only the time for which it ran.
budget.monotonic = time.thread_time

os.environ["COLUMNS"] = "100"

# A run in the background ignores Ctrl-C, and so would the processes that some tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
