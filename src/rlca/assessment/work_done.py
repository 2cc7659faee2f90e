"""What has been run of a mission's lines, and what has been given up, as pages draw them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rlca.navigation.progress import Progress


class WorkDone:
    """Told each second's progress. Each run and each gap is [from, to, east, north, east, north]: the moments
    over which it grew, and its two ends."""

    def __init__(self) -> None:
        self.runs: list[list[float]] = []
        self._gaps: dict[tuple[float, ...], float] = {}
        self._line = 0

    def add(self, moment: float, east_m: float, north_m: float, progress: "Progress") -> None:
        line, place = progress.waypoint * (progress.activity == "line"), [round(east_m, 1), round(north_m, 1)]
        if line and line != self._line:
            self.runs.append([moment, moment, *place, *place])
        elif line:
            self.runs[-1][1], self.runs[-1][4:] = moment, place
        self._line, ends = line, [round(each, 1) for each in progress.gaps]
        gaps = [tuple(ends[at : at + 4]) for at in range(0, len(ends), 4)]
        self._gaps = {gap: self._gaps.get(gap, moment) for gap in gaps} if progress.lines else self._gaps

    @property
    def gaps(self) -> list[list[float]]:
        return [[moment, moment, *gap] for gap, moment in self._gaps.items()]
