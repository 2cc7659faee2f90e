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
