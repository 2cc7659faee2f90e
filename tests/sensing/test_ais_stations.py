"""Who is behind an AIS report: ourselves, a ship, a beacon, an aircraft, or a copy of one heard before."""

import pytest
from pyais import encode_dict
from pytest import approx
from sea import MMSI, NOON_S, at, fused, shown, signed

from rlca.cli import main
from rlca.sensing.nmea import encode

OURS = MMSI + 8


def ais(east_m=0.0, north_m=900.0, sentence_type="VDM", **fields):
    lat, lon = at(east_m, north_m)
    usual = {"type": 1, "mmsi": MMSI, "lat": lat, "lon": lon, "heading": 511, "status": 0, "second": 60}
    return encode_dict(usual | fields, sentence_type=sentence_type)


def fix(time_s):
    """We go north at 3 m/s."""
    return encode.rmc(NOON_S + time_s, *at(0, 3 * time_s), 3, 0)


def ours(time_s, mmsi=OURS):
    return encode.vdm_position(mmsi, *at(0, 3 * time_s), 3, 0, class_b=True, own=True)


def head_on(time_s, mmsi=MMSI, east_m=40, own=False):
    return encode.vdm_position(mmsi, *at(east_m, 2500 - 6 * time_s), 6, 180, own=own)


def targets(fusion, time_s=0.0):
    return shown(fusion.picture(time_s))["targets"]


@pytest.mark.parametrize("fix_first", [True, False])
@pytest.mark.parametrize("we_transmit", [True, False])
@pytest.mark.parametrize("always_vdo", [True, False])
def test_ours_is_the_vdo_that_agrees_with_our_fix(fix_first, we_transmit, always_vdo):
    fusion = fused()
    for time_s in range(3):
        lines = [fix(time_s), head_on(time_s, own=always_vdo or not time_s)][:: 1 if fix_first else -1]
        fused(*lines, *[ours(time_s)] * we_transmit, time_s=time_s, fusion=fusion)
    (target,) = targets(fusion, 2)
    assert (target["mmsi"], target["dcpa_m"], target["range_m"]) == approx((MMSI, 40, 2482), abs=2, rel=0)
    assert (fusion.own_mmsi, fusion.health(2).position_jumps) == (OURS * we_transmit, 0)


def test_a_strangers_vdo_is_no_fix_when_ours_is_lost():
    fusion = fused(fix(0), head_on(0, own=True))
    assert fused(head_on(90, own=True), time_s=90, fusion=fusion).health(90).fix_age_s == 90


def test_a_neighbour_at_the_quay_is_a_target_once_we_part():
    fusion = fused(fix(0), *ais(20, 0, "VDO"))
    fused(fix(30), *ais(20, 0, "VDO"), time_s=30, fusion=fusion)
    assert [target["mmsi"] for target in targets(fusion, 30)] == [MMSI]


@pytest.mark.parametrize("mmsi", [0, 1193046, 123456789])
def test_ships_with_an_unset_mmsi_are_each_a_target_even_if_ours_is_unset_too(mmsi):
    fusion = fused()
    for time_s in (0, 10, 20):
        ships = (head_on(time_s, mmsi, east_m) for east_m in (40, 400, -3000))
        fused(fix(time_s), ours(time_s, mmsi), *ships, time_s=time_s, fusion=fusion)
    found = targets(fusion, 20)
    assert [target["mmsi"] for target in found] == [mmsi] * 3
    assert [target["dcpa_m"] for target in found] == approx([40, 400, 3000], abs=3)


def test_an_empty_last_fragment():
    payload = "".join(line.split(",")[5] for line in encode.vdm_static(MMSI, "EMPTY TAIL", 60))
    (target,) = targets(fused(signed(f"!AIVDM,2,1,1,A,{payload},2"), signed("!AIVDM,2,2,1,A,,0"), *ais()))
    assert (target["name"], target["length_m"]) == ("EMPTY TAIL", 60)


@pytest.mark.parametrize(
    ("mmsi", "status", "text", "name"),
    [
        (972000123, 14, None, "MOB: person in the water"),
        (970000123, 14, None, "SART: people in distress"),
        (974000123, 0, None, "EPIRB: people in distress"),
        (972000123, 15, "MOB ACTIVE", "MOB: person in the water"),
        (972000123, 14, "MOB TEST", "MOB: person in the water"),
        (MMSI, 14, None, "Beacon: person in the water"),
        (972000123, 15, None, "MOB test"),
        (970000123, 0, "SART TEST", "SART test"),
    ],
)
def test_beacons(mmsi, status, text, name):
    fusion = fused(fix(0), *(ais(type=14, mmsi=mmsi, text=text) if text else ()), *ais(mmsi=mmsi, status=status))
    (target,), active = targets(fusion, 200), "test" not in name
    assert (target["name"], target["length_m"], target["lost"]) == (name, 2, False)
    assert (target["status"] == "person") == active
    assert fusion.picture(200).distress == (f"{name} (MMSI {mmsi})",) * active


def test_a_beacon_alarms_before_it_has_a_position_and_until_it_is_switched_off():
    fusion = fused(*ais(mmsi=972000123, status=14, lat=91, lon=181))
    assert len(fusion.picture(0).distress) == 1
    assert not fused(*ais(type=14, mmsi=972000123, text="MOB OFF"), time_s=9, fusion=fusion).picture(9).distress


def test_a_ship_that_shows_a_beacons_status_keeps_her_size():
    fusion = fused(*ais(status=14), *encode.vdm_static(MMSI, "SHIP", 90), *ais(status=14))
    assert (targets(fusion)[0]["length_m"], fusion.picture(0).distress) == (90, ())


@pytest.mark.parametrize("fields", [{"type": 9, "mmsi": 111219500}, {"mmsi": 111219500}, {"type": 9}])
def test_an_aircraft_is_no_ship(fields):
    assert targets(fused(fix(0), *ais(speed=90, **fields))) == []


@pytest.mark.parametrize(
    ("ship_type", "status", "right"),
    [(31, 0, "towing"), (32, 15, "towing"), (31, 3, "towing"), (31, 5, "power"), (52, 0, "power"), (36, 0, "power")],
)
def test_a_class_a_tug_is_towing_by_her_type(ship_type, status, right):
    assert targets(fused(*ais(status=status), *ais(type=5, ship_type=ship_type)))[0]["status"] == right


@pytest.mark.parametrize(
    "copy",
    [
        ais(0, 1000, speed=12, course=180, second=0),
        ais(0, 940, speed=12, course=180, second=10),
        ais(0, 910, speed=12, course=180, second=15),
        ais(0, 910, speed=12, course=180, repeat=1),
        ais(0, 970, speed=12, course=180),
        ais(0, 880, speed=12, course=180, second=20, status=15),
        ais(90, 800, type=27, speed=12, course=180),
    ],
)
def test_a_late_or_poorer_copy_changes_nothing(copy):
    twins = fused(fix(0)), fused(fix(0))
    for fusion in twins:
        for time_s in (0, 10, 20):
            report = ais(0, 1000 - 6 * time_s, speed=12, course=180, second=time_s, heading=175, status=7)
            fused(*report, time_s=time_s, fusion=fusion)
    fused(*copy, time_s=28, fusion=twins[0])
    assert targets(twins[0], 28) == targets(twins[1], 28)


def test_a_repeater_or_a_long_range_report_serves_when_nothing_better_comes():
    fusion = fused(*ais(0, 1000, type=18, speed=12, course=180, second=0))
    fused(*ais(0, 815, type=18, speed=12, course=180, second=30, repeat=1), time_s=32, fusion=fusion)
    assert targets(fusion, 32)[0]["age_s"] == 0
    fused(*ais(0, 260, type=27, speed=12, course=180), time_s=120, fusion=fusion)
    assert [(target["age_s"], target["length_m"]) for target in targets(fusion, 120)] == [(0, 20)]


def test_blank_particulars_do_not_undo_known_ones():
    fusion = fused(*ais(type=18), *encode.vdm_static(MMSI, "YACHT", 12, status=1, class_b=True))
    (target,) = targets(fused(*ais(type=24, partno=0), *ais(type=24, partno=1), *ais(type=19), fusion=fusion))
    assert (target["name"], target["length_m"], target["status"]) == ("YACHT", 12, "sailing")


@pytest.mark.parametrize("status", [14, 15])
def test_a_beacon_in_a_replay(tmp_path, capsys, status):
    (log := tmp_path / "log.nmea").write_text("\n".join([fix(0), *ais(mmsi=972000123, status=status), fix(1), fix(2)]))
    main(["replay", str(log), "--policy", "hold", "--out", str(tmp_path)])
    printed, name = capsys.readouterr().out, "MOB: person in the water" if status == 14 else "MOB test"
    assert name in printed
    assert name in (tmp_path / "report.html").read_text()
    assert printed.count("ALARM") == (status == 14)
