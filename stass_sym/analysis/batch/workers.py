"""One function on a stream of items, in other processes: on this machine's cores, or on a Dask cluster.

Either way a thread hands a chunk of items to a process of its own, which it kills if the time runs out.
"""

from __future__ import annotations

import gc
import multiprocessing
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import count, islice
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

from loky import cpu_count
from loky.backend import get_context
from pebble import ProcessExpired, ProcessPool

from ...errors import InputError

CHUNK_SECONDS = 0.5  # after this a process hands back what it has done
MAX_CHUNK = 200  # items
LIFETIME = 300  # chunks, after which a process is replaced, so that its heap does not creep up
WINDOW = 2500  # results that may wait for a slow item before them, for each process
MAX_JOBS = 1024


class Lost(NamedTuple):
    """Stands for a result that did not come."""

    reason: str


def _work(function: Callable, items: list) -> list:
    """The results of the first item and of as many more as there is time for."""
    gc.set_threshold(100_000)  # the process is ours, and its caches are slow for the collector to walk
    end, results = monotonic() + CHUNK_SECONDS, []
    for item in items:
        try:
            results.append(function(item))
        except Exception as error:  # a fault on one item must not cost the others
            results.append(Lost(f"internal error: {error!r:.300}"))
        if monotonic() > end:
            break
    return results


def _end(*pools: ProcessPool) -> None:
    for pool in pools:
        pool.stop()
    for pool in pools:
        pool.join()


class _Processes:
    """A pool of one process for each busy thread: a killed process can leave a shared pool locked."""

    def __init__(self) -> None:
        self.lock, self.closed = Lock(), False
        self.idle: list[ProcessPool] = []
        self.busy: set[Future] = set()

    def run(self, function: Callable, items: list, limit: float | None) -> list | Lost:
        with self.lock:
            if self.closed:
                raise CancelledError
            self.idle = [pool for pool in self.idle if pool.active]
            # loky's processes do not import the user's script, so that needs no __main__ guard.
            pool = self.idle.pop() if self.idle else ProcessPool(1, LIFETIME, context=get_context("loky"))
            future = pool.schedule(_work, (function, items), timeout=limit and limit + CHUNK_SECONDS)
            self.busy.add(future)
        try:
            results: list | Lost = future.result()
        except (TimeoutError, CancelledError):
            results = Lost(f"it was stopped after {limit or 0:g} seconds")
        except (ProcessExpired, BrokenProcessPool):
            results = Lost("its process was killed, or ran out of memory")
        with self.lock:
            self.busy.remove(future)
            if not (self.closed or isinstance(results, Lost)):
                self.idle.append(pool)
                return results
        _end(pool)
        return results

    def release(self, for_good: bool = False) -> None:
        with self.lock:
            idle, self.idle, self.closed = self.idle, [], for_good
            for future in self.busy if for_good else ():
                future.cancel()
        _end(*idle)


class _Workers(NamedTuple):
    submit: Callable[..., Future]  # with the arguments of _Processes.run
    size: Callable[[], int]
    died: tuple[type[Exception], ...] = ()


@contextmanager
def _local(jobs: int) -> Iterator[_Workers]:
    processes = _Processes()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            yield _Workers(lambda *task: threads.submit(processes.run, *task), lambda: jobs)
        finally:
            processes.release(for_good=True)


_ON_THIS_WORKER = _Processes()


def _run_on_dask(*task: Any) -> list | Lost:
    # A Dask worker is a daemon, which may start no process. Ours end by themselves when it does.
    multiprocessing.current_process().daemon = False
    return _ON_THIS_WORKER.run(*task)


def _release_on_dask() -> None:
    _ON_THIS_WORKER.release()


@contextmanager
def _dask(address: str) -> Iterator[_Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('A scheduler needs Dask: pip install "stass_sym[dask]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"There is no Dask scheduler at {address}: {error}") from None
    with client:
        executor = client.get_executor(pure=False)
        try:
            yield _Workers(
                lambda *task: executor.submit(_run_on_dask, *task),
                lambda: max(sum(client.nthreads().values()), 1),
                (KilledWorker,),
            )
        except (CancelledError, OSError) as error:
            raise InputError(f"The Dask scheduler at {address} stopped answering: {error}") from None
        finally:
            if client.status == "running":
                executor.shutdown(wait=False)
                client.run(_release_on_dask, on_error="ignore")


def valid_jobs(jobs: int | None) -> int:
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"jobs is a number of processes from 1 to {MAX_JOBS}, not {jobs!r}.")
    return jobs or cpu_count()


def spread(
    function: Callable,
    items: Iterable,
    limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[Any, Any], None, None]:
    """Each item and its result, in order. It is `Lost` if the item crashes or takes over `limit` seconds.

    Items are read only a bounded way ahead. Closing the iterator ends the processes.
    """
    numbered = enumerate(items)
    again: deque[list] = deque()
    running: dict[Future, list] = {}
    done: dict[int, tuple[Any, Any]] = {}
    length = 1
    with _dask(scheduler) if scheduler else _local(valid_jobs(jobs)) as workers:
        for wanted in count():
            while wanted not in done:
                size = workers.size()
                while len(running) < 2 * size:
                    room = length if len(done) < WINDOW * size else 0
                    if not (chunk := again.popleft() if again else list(islice(numbered, room))):
                        break
                    running[workers.submit(function, [item for _, item in chunk], limit)] = chunk
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    chunk = running.pop(future)
                    try:
                        results = future.result()
                    except workers.died:
                        results = Lost("its worker was killed")
                    if isinstance(results, Lost) and len(chunk) > 1:
                        again.extend([one] for one in chunk)  # to find the item that is to blame
                        continue
                    results = [results] if isinstance(results, Lost) else results
                    done |= {i: (item, result) for (i, item), result in zip(chunk, results, strict=False)}
                    if rest := chunk[len(results) :]:
                        again.append(rest)
                        length = max(len(results), length // 2)
                    else:
                        length = min(length + len(chunk), MAX_CHUNK)
            yield done.pop(wanted)
