import numpy as np
import pytest
import shapely
from scipy.stats import ks_2samp

from rlca.errors import InputError
from rlca.simulation.generate import KINDS, generate
from rlca.simulation.plane import compass, towards
from rlca.simulation.scenarios import load_scenario, load_suite, save_scenario


def measures(scenarios):
    """Figures of each scenario and target. A turning target counts by her last leg."""
    figures = {}

    def add(**values):
        for name, value in values.items():
            figures.setdefault(name, []).append(value)

    for scenario in scenarios:
        own = scenario.own
        duration_s = scenario.direct_time_s + 30 / own.speed_mps
        add(own_speed=own.speed_mps, duration=round(duration_s), targets=len(scenario.targets))
        for ship in scenario.targets:
            start, velocity = complex(ship.east_m, ship.north_m), towards(ship.course_deg, ship.speed_mps)
            if ship.track:
                (_, first), (turn_s, turn), (end_s, end) = ((t, complex(e, n)) for t, e, n in ship.track)
                velocity = (end - turn) / (end_s - turn_s)
                start = turn - velocity * turn_s
                add(turn_time=turn_s / duration_s, turn=(compass(velocity) - compass(turn - first) + 180) % 360)
            offset = start - complex(own.east_m, own.north_m)
            closing = velocity - towards(own.heading_deg, own.speed_mps)
            tcpa_s, safe_m = -(offset / closing).real, 15 + max(15, 2 * ship.length_m)
            add(length=ship.length_m, speed=abs(velocity) / own.speed_mps, tcpa=tcpa_s / duration_s, tcpa_s=tcpa_s)
            add(course=(compass(velocity) - own.heading_deg) % 360, range=abs(offset) / safe_m)
            add(miss=abs(offset + closing * tcpa_s) / safe_m)
    return {name: np.array(values) for name, values in figures.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_draws_repeat_slice_and_save(kind, tmp_path):
    drawn = generate(kind, 6, seed=3)
    assert generate(kind, 2, seed=3, first=4) == drawn[4:]
    others = generate(kind, 6, seed=4) + generate(kind, 6, seed=3, for_testing=True)
    assert len({scenario.own for scenario in drawn + others}) == 18
    save_scenario(drawn[0], tmp_path / "drawn.yaml")
    assert load_scenario(tmp_path / "drawn.yaml") == drawn[0]


def test_an_unknown_kind_lists_the_known():
    with pytest.raises(InputError, match="mixed, turning"):
        generate("mixd", 1, seed=0)


@pytest.mark.parametrize("kind", ["mixed", "turning"])
def test_draws_cannot_be_told_from_the_outside_samples(shared, kind):
    ours, theirs = measures(generate(kind, 1500, seed=1)), measures(load_suite(shared / "scenarios" / kind))
    assert not {name: p for name in ours if (p := ks_2samp(ours[name], theirs[name], method="asymp").pvalue) < 0.01}


def test_each_kind_keeps_to_its_ranges():
    mixed, ships, convergent = (measures(generate(kind, 300, seed=1)) for kind in ("mixed", "ships", "convergent"))
    assert mixed["range"].min() > 5.999
    assert set(mixed["targets"]) == {1, 2, 3, 4, 5, 6}
    assert (ships["length"].min(), ships["length"].max(), ships["targets"].max()) == (30, 400, 3)
    assert np.mean((ships["tcpa_s"] > 580) & (ships["tcpa_s"] < 1820)) > 0.95
    assert np.mean(convergent["miss"] < 1) > 0.99
    assert np.mean(np.minimum(convergent["course"], 360 - convergent["course"]) < 20) > 0.1


def test_harbours_have_moored_craft_ferries_and_ships_that_come_and_go():
    tracks = [np.array(ship.track) for scenario in generate("harbour", 20, seed=1) for ship in scenario.targets]
    fastest_mps = np.array([np.max(np.hypot(*np.diff(t[:, 1:], axis=0).T) / np.diff(t[:, 0])) for t in tracks])
    assert np.mean(fastest_mps < 0.1) > 0.2 and np.mean(fastest_mps > 10) > 0.1
    assert any(track[0, 0] > 0 for track in tracks) and any(track[-1, 0] < 300 for track in tracks)


def test_passages_have_legs_currents_and_privileged_vessels():
    passages = generate("passage", 30, seed=1)
    assert {len(passage.route) for passage in passages} == {2, 3, 4, 5}
    assert {bool(passage.current) for passage in passages} == {True, False}
    assert {t.status for passage in passages for t in passage.targets} == {"power", "sailing", "fishing", "restricted"}


def test_anchorages_have_ships_at_rest_within_twice_their_safe_distance_of_the_route():
    for scenario in generate("anchorage", 30, seed=1):
        route = shapely.LineString([(each.east_m, each.north_m) for each in (scenario.own, *scenario.route)])
        (_, *first), (_, *last) = scenario.targets[0].track
        assert first == last
        assert route.distance(shapely.Point(first)) < 2.01 * (15 + 2 * scenario.targets[0].length_m)
