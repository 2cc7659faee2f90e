"""The built-in suites, laid out from their published numbers."""

from collections.abc import Callable, Sequence
from functools import partial

from rlca.simulation.generators import paper_arena
from rlca.simulation.plane import place, towards
from rlca.simulation.scenario import Scenario
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

CRUISE_MPS = 5.6
_SLOW = 0.7  # Imazu's slow ship makes 8.4 kn to the others' 12.

# Imazu's 22 problems: each target's course, with the own ship heading north. A pair is (course, share of our speed).
_IMAZU: Sequence[Sequence[float | tuple[float, float]]] = (
    (180,),
    (270,),
    ((0, _SLOW),),
    (45,),
    (180, 270),
    (350, 315),
    ((0, _SLOW), 315),
    (180, 270),
    (330, 270),
    (270, 15),
    (90, 330),
    (180, 315, 350),
    (180, 10, 45),
    (350, 315, 270),
    ((0, _SLOW), 315, 270),
    ((45, _SLOW), 90, 270),
    ((0, _SLOW), 10, 315),
    (225, 345, 330),
    (15, 345, 225),
    ((0, _SLOW), 345, 270),
    (345, 15, 270),
    ((0, _SLOW), 315, 270),
)
# Around the Clock: one ship on each of 24 evenly spaced courses, our own left out.
_CLOCK = [(360 * hour / 25,) for hour in range(1, 25)]


def _meeting(
    name: str,
    problems: Sequence[Sequence[float | tuple[float, float]]],
    speed_mps: float = CRUISE_MPS,
    radius_m: float = 180 * CRUISE_MPS,
    length_m: float = 7.0,
) -> list[Scenario]:
    """Problems in which every ship reaches the origin at the same moment."""

    def target(number: int, ship: float | tuple[float, float]) -> dict[str, float]:
        course_deg, share = ship if isinstance(ship, tuple) else (ship, 1.0)
        motion = {"course_deg": course_deg, "speed_mps": round(share * speed_mps, 3)}
        return {"id": number, **place(-towards(course_deg, share * radius_m)), **motion, "length_m": length_m}

    return [
        Scenario.model_validate(
            {
                "name": f"{name}_{number:02}",
                "own": {**place(-1j * radius_m), "heading_deg": 0, "speed_mps": round(speed_mps, 3)},
                "route": [place(1j * radius_m)],
                "targets": [target(*ship) for ship in enumerate(ships, 1)],
            }
        )
        for number, ships in enumerate(problems, 1)
    ]


SUITES: dict[str, Callable[[], list[Scenario]]] = {
    "imazu": partial(_meeting, "imazu", _IMAZU),
    "imazu_ships": partial(_meeting, "imazu_ships", _IMAZU, 12 * KNOT_MPS, 6 * NAUTICAL_MILE_M, 100.0),
    "clock": partial(_meeting, "clock", _CLOCK),
    "paper": paper_arena.starts,
    "paper_figures": paper_arena.single_encounters,
}
