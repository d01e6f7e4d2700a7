"""What one run of a fresh interpreter costs."""

import os
import subprocess
import sys


def cold_run(arguments, **options):
    """The exit status, the CPU seconds and the peak megabytes. `options` are for Popen."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return process.returncode, usage.ru_utime + usage.ru_stime, megabytes
