from pathlib import Path

import pytest

pytest_plugins = ["ros_fixtures"]


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no shared/ folder of outside data beside the checkout")
    return folder


@pytest.fixture(scope="module")
def cluster():
    """The address of a Dask scheduler on loopback, with two worker processes."""
    from distributed import LocalCluster

    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}, "silence_logs": 60}
    with LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, **quiet) as local:
        yield local.scheduler_address
