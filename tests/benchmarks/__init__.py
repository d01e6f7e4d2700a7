"""Benchmarks, on one core: the idle threads of linear algebra would count as CPU time."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"
