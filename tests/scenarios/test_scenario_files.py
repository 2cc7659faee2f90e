import re
from pathlib import Path

import pytest

from rlca import resources
from rlca.errors import InputError
from rlca.simulation.scenarios import load_scenario, load_suite, save_scenario

SAMPLE = Path(__file__).with_name("format_1.yaml")
BARE = "own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5}\nroute: [{east_m: 0, north_m: 900}]\n"


def load(tmp_path, text, name="case.yaml"):
    (tmp_path / name).write_text(text)
    return load_scenario(tmp_path / name)


def test_the_stored_sample_loads_and_saves(tmp_path):
    scenario = load_scenario(SAMPLE)
    assert (scenario.own.heading_deg, scenario.direct_time_s, scenario.time_limit_s) == (45, 200, 520)
    assert [(t.id, t.length_m, t.status) for t in scenario.targets] == [
        (7, 12, "fishing"),
        (8, 60, "power"),
        (9, 7, "power"),
    ]
    save_scenario(scenario, tmp_path / "again.yaml")
    assert load_scenario(tmp_path / "again.yaml") == scenario


def test_letter_case_does_not_matter(tmp_path):
    shouted = re.sub(r"\w+:|fishing", lambda word: word[0].upper(), SAMPLE.read_text())
    assert load(tmp_path, shouted) == load_scenario(SAMPLE)


def test_nulls_count_as_left_out(tmp_path):
    scenario = load(
        tmp_path, BARE + "name:\ncurrent:\ntargets: [{east_m: 1, north_m: 2, speed_mps: ~, length_m: null}]"
    )
    assert (scenario.name, scenario.current) == ("case", None)
    assert (scenario.targets[0].speed_mps, scenario.targets[0].length_m) == (0, 7)
    assert load(tmp_path, BARE + "targets:").targets == []


def test_targets_without_a_usable_id_are_numbered(tmp_path):
    ships = "".join(f"- {{{label}east_m: 1, north_m: 2}}\n" for label in ("id: 0, ", "id: 1, ", "id: ferry, ", ""))
    targets = load(tmp_path, f"{BARE}targets:\n{ships}").targets
    assert [(target.id, target.name) for target in targets] == [(2, None), (1, None), (3, "ferry"), (4, None)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("speed_mps: 5}", "speed_mps: 0}", "own.speed_mps: Input should be greater than 0"),
        ("speed_mps: 5}", "speed_mps: 5 kn}", "own.speed_mps: Input should be a valid number"),
        ("speed_mps: 5}", "speed_mps: true}", "own: speed_mps should be a number"),
        ("speed_mps: 5}", "speed_mps: 5, Speed_mps: 6}", "own: speed_mps is given twice"),
        ("speed_mps: 5}", "speed_mps: 0.001}", "route: takes 278 h"),
        ("heading_deg", "heding_deg", "own.heading_deg: is required; is heding_deg meant to be it?"),
        ("heading_deg: 045", "heading_deg: null", "own.heading_deg: is required"),
        ("length_m: 60", "lenght_m: 60", "targets[1].lenght_m: is not a known field"),
        ("length_m: 60", '"a\\nb": 60', "targets[1].a\\nb: is not a known field"),
        ("north_m: 1600", "north_m: .nan", "targets[0].north_m: Input should be"),
        ("north_m: 1600, ", "", "targets[0]: north_m is required"),
        ("id: 8", "id: 7", "targets: id 7 is used by both [0] and [1]"),
        ("[300, -600, 800]", "[-20, -600, 800]", "targets[1].track: times must rise"),
        ("[300, -600, 800]", "[300, -600]", "targets[1].track[1][2]: is required"),
        ("speed_mps: 4", "speed_mps: 0", "targets[2]: speed_mps must be above 0"),
        ("speed_mps: 4", "speed_mps: 0.001", "targets[2].route: takes 492 h"),
        ("fishing", "racing", "targets[0].status: Input should be 'power'"),
        ("format: 1", "format: 2", "format: Input should be 1"),
        ("{towards_deg: 90, speed_mps: 0.5}", "0.5", "current: should be a mapping"),
    ],
)
def test_errors_name_the_file_and_field(tmp_path, old, new, message):
    with pytest.raises(InputError, match=re.escape(f"case.yaml: {message}")):
        load(tmp_path, SAMPLE.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BARE.replace("900", "20"), "longer than the arrival radius"),
        (BARE + "targets: [&a {track: [[0, 0, 0]]}" + ", *a" * 5000 + "]", "at most 5000 items"),
        (BARE.replace("900", "800000") + "targets: [&a {track: [[0, 0, 0]]}" + ", *a" * 300 + "]", "limit of 10,000"),
        ("just words", "should be a mapping"),
    ],
    ids=["short", "crowded", "long and crowded", "prose"],
)
def test_limits(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_built_in_names():
    assert all(load_scenario(name).targets for name in resources.built_in("scenario"))
    assert [len(load_suite(name)) for name in ("classic", "imazu", "imazu_ships", "clock")] == [5, 22, 22, 24]
    assert load_suite("imazu_ships_05")[0].targets[1].east_m == 6 * 1852
    with pytest.raises(InputError, match="imazu_01"):
        load_scenario("imazu")
    with pytest.raises(InputError, match=r"no such file or folder.*clock"):
        load_suite("klock")


def test_a_folder_is_a_suite_named_by_stems(tmp_path):
    with pytest.raises(InputError, match="no scenario files"):
        load_suite(tmp_path)
    for name in ("b.YML", "a.1.yaml", "notes.txt", "._a.1.yaml"):
        (tmp_path / name).write_text(SAMPLE.read_text())
    assert [scenario.name for scenario in load_suite(tmp_path)] == ["a.1", "b"]
    (tmp_path / "b.json").write_text("{}")
    with pytest.raises(InputError, match="same stem"):
        load_suite(tmp_path)


@pytest.mark.parametrize("suite", ["imazu", "imazu_ships", "clock"])
def test_built_in_suites_equal_the_outside_files(shared, suite):
    assert load_suite(suite) == load_suite(shared / "scenarios" / suite)
