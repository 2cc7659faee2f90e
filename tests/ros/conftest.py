import pytest

from rlca.cli import main


@pytest.fixture(scope="session")
def meeting(tmp_path_factory):
    """A short scenario: one ship head-on and one crossing, in a current."""
    path = tmp_path_factory.mktemp("scenario") / "meeting.yaml"
    path.write_text("""
own: {east_m: 100, north_m: 50, heading_deg: 0, speed_mps: 5.6}
route: [{east_m: 100, north_m: 550}]
current: {towards_deg: 90, speed_mps: 0.2}
targets:
- {id: 1, east_m: 100, north_m: 550, course_deg: 180, speed_mps: 5, length_m: 7, name: Tern}
- {id: 2, east_m: 500, north_m: 450, course_deg: 270, speed_mps: 5, length_m: 12}
""")
    return path


@pytest.fixture
def track_without_ros(meeting, tmp_path):
    """The text of the own.csv that `rlca sim` gives for the meeting with some options."""

    def sail(*options):
        assert main(["sim", str(meeting), "--out", str(tmp_path / "without_ros"), *options]) == 0
        return (tmp_path / "without_ros" / "own.csv").read_text()

    return sail
