"""One function on a stream of items, in other processes: on this machine's cores, or on a Dask cluster.

Either way a thread hands a chunk of items to a process of its own, which it kills if the time runs out.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from itertools import count, islice
from multiprocessing.connection import Connection
from threading import Lock, Thread
from time import monotonic
from typing import Any, NamedTuple

import psutil
from loky import ProcessPoolExecutor, cpu_count

from ...errors import InputError

CHUNK_SECONDS = 0.5  # after this a process hands back what it has done
MAX_CHUNK = 200  # items
MAX_MEMORY = 400e6  # bytes, past which a process is replaced
_ENVIRONMENT = {
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # or loky would replace it first, with a warning
    "OPENBLAS_NUM_THREADS": "1",  # its idle threads spin on the other processes' cores
}
WINDOW = 2500  # results that may wait for a slow item before them, for each process
MAX_JOBS = 1024


class Lost(NamedTuple):
    """Stands for a result that did not come."""

    reason: str


def _work(function: Callable, items: list) -> list:
    """The results of the first item and of as many more as there is time for."""
    gc.disable()  # it would walk the caches for little garbage, and a process that grows is replaced
    end, results = monotonic() + CHUNK_SECONDS, []
    for item in items:
        try:
            results.append(function(item))
        except Exception as error:  # a fault on one item must not cost the others
            results.append(Lost(f"internal error: {error!r:.300}"))
        if monotonic() > end:
            break
    return results


def _begin(lifeline: Connection) -> None:
    """Ctrl-C is the parent's to deal with. The pipe closes however the parent ends, and this ends with it."""

    def follow() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow, daemon=True).start()


def _pid(function: Callable) -> int:
    """The function is sent so that its modules are imported."""
    return os.getpid()


class _Process:
    """A pool of one, as a killed process breaks its pool. It does not import the user's script."""

    def __init__(self, function: Callable) -> None:
        self.lifeline = multiprocessing.Pipe(duplex=False)
        self.pool = ProcessPoolExecutor(1, initializer=_begin, initargs=self.lifeline[:1], env=_ENVIRONMENT)
        # A Dask or multiprocessing worker is a daemon, and may start no process, for fear of orphans.
        parent = multiprocessing.current_process()
        is_daemon, parent.daemon = parent.daemon, False
        try:
            self.ready = self.pool.submit(_pid, function)
        finally:
            parent.daemon = is_daemon

    def run(self, function: Callable, items: list, limit: float | None) -> list | Lost:
        try:
            self.ready.result()  # starting and importing do not count towards the limit
            return self.pool.submit(_work, function, items).result(limit and limit + CHUNK_SECONDS)
        except TimeoutError:
            return Lost(f"it was stopped after {limit:g} seconds")
        except BrokenProcessPool:
            return Lost("its process was killed, or ran out of memory")

    def is_small(self) -> bool:
        with suppress(psutil.Error):
            return psutil.Process(self.ready.result()).memory_info().rss < MAX_MEMORY
        return False

    def end(self) -> None:
        self.pool.shutdown(kill_workers=True)


class _Processes:
    """A process for each busy thread. Whoever takes one out of `idle` or `busy` for good must end it."""

    def __init__(self) -> None:
        self.lock, self.closed = Lock(), False
        self.idle: list[_Process] = []
        self.busy: set[_Process] = set()

    def run(self, function: Callable, items: list, limit: float | None) -> list | Lost:
        with self.lock:
            if self.closed:
                raise CancelledError
            self.busy.add(process := self.idle.pop() if self.idle else _Process(function))
        results: list | Lost = Lost("")
        try:
            return (results := process.run(function, items, limit))
        finally:
            with self.lock:
                is_ours = process in self.busy
                self.busy.discard(process)
                if is_sound := is_ours and not isinstance(results, Lost) and process.is_small():
                    self.idle.append(process)
            if is_ours and not is_sound:
                process.end()

    def release(self, for_good: bool = False) -> None:
        with self.lock:
            ended, self.idle, self.closed = self.idle, [], for_good
            if for_good:
                ended, self.busy = [*ended, *self.busy], set()
        for process in ended:
            process.end()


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
