"""AIS distress beacons: which are calling for help, and which are only being tested."""

from typing import NamedTuple

from rlca.sensing.reports import Beacon

BEACONS = {
    # The start of its MMSI: (the device, what it means)
    970: ("SART", "people in distress"),
    972: ("MOB", "person in the water"),
    974: ("EPIRB", "people in distress"),
}
_OTHER = ("Beacon", "person in the water")
_ALARM_S = 1800.0  # Waves hide an antenna at sea level for minutes on end.
_WORDS_HOLD_S = 300.0  # A beacon repeats its text every four minutes.
_MAX_BEACONS = 1000


class _Heard(NamedTuple):
    state: str
    time_s: float
    stated_s: float


class Beacons:
    def __init__(self) -> None:
        self._heard: dict[int, _Heard] = {}

    def take(self, report: Beacon, time_s: float) -> None:
        """What a beacon states outweighs what its other reports only suggest."""
        last = self._heard.pop(report.mmsi, None)
        if report.stated:
            heard = _Heard(report.state, time_s, time_s)
        elif last and time_s - last.stated_s < _WORDS_HOLD_S:
            heard = last._replace(time_s=time_s)
        else:
            heard = _Heard(report.state, time_s, -float("inf"))
        self._heard[report.mmsi] = heard
        if len(self._heard) > _MAX_BEACONS:
            self.forget(next(iter(self._heard)))

    def forget(self, mmsi: int) -> None:
        self._heard.pop(mmsi, None)

    def heard_at(self, mmsi: int, time_s: float) -> bool:
        return mmsi in self._heard and self._heard[mmsi].time_s == time_s

    def is_active(self, mmsi: int) -> bool:
        return mmsi in self._heard and self._heard[mmsi].state == "active"

    def name(self, mmsi: int) -> str | None:
        """Such as "MOB: person in the water" or "SART test". None for what is no beacon."""
        if mmsi not in self._heard:
            return None
        device, meaning = BEACONS.get(mmsi // 1_000_000, _OTHER)
        return f"{device}: {meaning}" if self.is_active(mmsi) else f"{device} {self._heard[mmsi].state}"

    def alarms(self, time_s: float) -> tuple[str, ...]:
        """A line for each beacon that is calling, whether or not it has found its position yet."""
        recent = sorted(mmsi for mmsi, heard in self._heard.items() if time_s - heard.time_s < _ALARM_S)
        return tuple(f"{self.name(mmsi)} (MMSI {mmsi:09d})" for mmsi in recent if self.is_active(mmsi))
