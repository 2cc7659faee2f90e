import os
import signal
import socket

import pytest

from rlca.errors import InputError
from rlca.parallel import run_jobs


def make_job():
    """Workers cannot import this module, so the function has to travel by value."""

    def job(task):
        number, fuse = task
        if fuse and fuse.exists():
            fuse.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return number**2, os.getpid()

    return job


def squares(results):
    return [square for _, (square, _) in sorted(results)]


def test_a_killed_process_loses_nothing(tmp_path):
    fuse = tmp_path / "fuse"
    fuse.touch()
    results = list(run_jobs(make_job(), [(n, fuse if n == 3 else None) for n in range(8)], workers=2))
    assert squares(results) == [n**2 for n in range(8)]
    assert not fuse.exists()
    assert os.getpid() not in {pid for _, (_, pid) in results}


def test_a_killed_cluster_worker_loses_nothing(cluster, tmp_path):
    fuse = tmp_path / "fuse"
    fuse.touch()
    results = run_jobs(make_job(), [(n, fuse if n == 3 else None) for n in range(8)], cluster=cluster)
    assert squares(results) == [n**2 for n in range(8)]
    assert not fuse.exists()


def test_an_interrupted_run_resumes_without_repeating_work(cluster, tmp_path):
    folders = [tmp_path / str(number) for number in range(6)]
    store = tmp_path / "store"
    interrupted = run_jobs(os.mkdir, folders, workers=1, store=store)  # Making a folder twice would raise.
    next(interrupted), next(interrupted)
    interrupted.close()
    assert sum(folder.is_dir() for folder in folders) == 2
    assert sorted(index for index, _ in run_jobs(os.mkdir, folders, cluster=cluster, store=store)) == list(range(6))
    assert all(folder.is_dir() for folder in folders)


def test_a_changed_job_is_not_taken_from_the_store(tmp_path):
    assert list(run_jobs(abs, [-1], store=tmp_path)) == [(0, 1)]
    assert sorted(run_jobs(abs, [-2, -1], workers=1, store=tmp_path)) == [(0, 2), (1, 1)]


def test_a_jobs_error_reaches_the_caller(cluster):
    with pytest.raises(ValueError, match="'x'"):
        list(run_jobs(int, ["1", "x"], cluster=cluster))


def test_an_absent_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr("rlca.parallel._CONNECT_TIMEOUT_S", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            list(run_jobs(abs, [1], cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}"))


@pytest.mark.parametrize("content", [b"", b"\x80\x04\x95", bytes(100)])
def test_a_damaged_result_is_computed_again(tmp_path, content):
    list(run_jobs(abs, [-1], store=tmp_path))
    (file,) = tmp_path.iterdir()
    file.write_bytes(content)
    assert list(run_jobs(abs, [-1], store=tmp_path)) == [(0, 1)]
