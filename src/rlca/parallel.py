"""Running many independent jobs on every core or on a Dask cluster, and resuming where an earlier run stopped."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TypeVar

import joblib

import rlca
from rlca.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

_POOL_RESTARTS = 3
_CONNECT_TIMEOUT_S = 10
_WORKER_WAIT_S = 600  # A batch scheduler may hold workers in its queue for a while.


def run_jobs(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    store: Path | None = None,
) -> Iterator[tuple[int, Result]]:
    """Yield `(index, function(jobs[index]))` for each job, in the order that they finish.

    `workers` is the number of local processes (one a core by default; 1 stays in this process), and `cluster` is the
    address of a Dask scheduler to use instead. A job whose worker dies is run again, so it must be safe to repeat.
    Workers may share no files with the caller: pass data in the job and return it in the result.

    Each result is kept in the folder `store` under a hash of its job, and is read from there instead of being
    computed again, unless its file is damaged. The files are pickles, so use only a folder that you trust.
    """
    pending = dict(enumerate(jobs))
    files: dict[int, Path] = {}
    if store:
        store.mkdir(parents=True, exist_ok=True)
        for index, job in enumerate(jobs):
            files[index] = store / f"{joblib.hash((rlca.__version__, function, job))}.pickle"
            try:
                result = pickle.loads(files[index].read_bytes())
            except Exception:  # Not done yet, or damaged, which pickle reports as almost any error.
                continue
            del pending[index]
            yield index, result
    if not pending:
        return
    for index, result in _on_cluster(function, pending, cluster) if cluster else _on_cores(function, pending, workers):
        if store:
            unfinished = files[index].with_suffix(".part")
            with unfinished.open("wb") as file:
                pickle.dump(result, file)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(files[index])
        yield index, result


def _numbered(function: Callable[[Job], Result], index: int, job: Job) -> tuple[int, Result]:
    return index, function(job)


def _on_cores(
    function: Callable[[Job], Result], jobs: dict[int, Job], workers: int | None
) -> Iterator[tuple[int, Result]]:
    pending = dict(jobs)
    processes = min(workers or joblib.cpu_count(), len(jobs))
    for _ in range(1 + _POOL_RESTARTS):
        pool = joblib.Parallel(processes, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        try:
            for index, result in pool([joblib.delayed(_numbered)(function, *item) for item in pending.items()]):
                del pending[index]
                yield index, result
            return
        except BrokenExecutor:
            continue
    raise ChildProcessError(f"worker processes died {1 + _POOL_RESTARTS} times; if memory ran out, use fewer workers")


def _version() -> str:
    return rlca.__version__


def _on_cluster(function: Callable[[Job], Result], jobs: dict[int, Job], address: str) -> Iterator[tuple[int, Result]]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise InputError(f"{address}: a cluster needs Dask: pip install '.[cluster]' in RLCA's folder") from error
    try:
        client = Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: cannot reach a Dask scheduler there: {error}") from error
    with client:
        client.wait_for_workers(1, timeout=_WORKER_WAIT_S)
        for worker, version in client.run(_version, on_error="return").items():
            if version != rlca.__version__ and not isinstance(version, OSError):  # A dying worker is no fault.
                raise InputError(f"{address}: worker {worker} needs rlca {rlca.__version__}, but answers: {version}")
        # Only the iterator holds the futures, so that the cluster frees each result once it has been read.
        finished = as_completed(
            [client.submit(_numbered, function, *item, pure=False) for item in jobs.items()], loop=client.loop
        )
        try:
            for future in finished:
                yield future.result()
        except KilledWorker as error:
            raise ChildProcessError(f"{address}: one job keeps killing its worker, perhaps for memory") from error
