"""Loading fusion's compiled code and libraries ahead of need: on a boat, a stall at the first target is a fault."""

from typing import Any

from rlca.sensing.fusion import Fusion
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Fix, Heading, Listening, Plot, TurnRate

_FROM_TOPICS: tuple[Any, ...] = Fix(55, 11), Heading(0), TurnRate(0), Plot(0, 55.01, 11), Listening()


def warm_up() -> None:
    """Run a crowded scene with every kind of input through a fusion that is then thrown away."""
    fusion = Fusion()
    for time_s in (0, 1):
        lines = [encode.hdt(0), encode.rot(0), encode.rmc(time_s, 55, 11, 1, 0), *encode.vdm_static(200_000_000, "", 9)]
        for number in range(8):
            lines += [encode.vdm_position(200_000_000 + number, 55.01, 11, 1, 0), encode.ttm(number, 1113, 0)]
        lines += map(to_line, _FROM_TOPICS)
        for line in lines:
            fusion.consume(line, time_s)
        fusion.picture(time_s)
