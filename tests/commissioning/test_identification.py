"""Trials come from an integrator of their own, so that the fit cannot share a mistake with the product's hull."""

import math
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import lfilter

from rlca.cli import main
from rlca.commissioning.identification import Series, TrialLog, identify
from rlca.commissioning.trial_log import read_trial
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import score
from rlca.helm.gear.htc import htc
from rlca.helm.trials import make_trial
from rlca.sensing.nmea import encode
from rlca.simulation import fleet
from rlca.simulation.scenarios import load_suite
from rlca.vessel.description import load_vessel

HULLS = {
    "nimble": {"k_per_s": 0.71, "t_s": 0.33, "alpha_s2_per_rad2": 1.1, "rudder_offset_deg": 0.0, "rudder_lag_s": 0.0},
    "sluggish": {"k_per_s": 0.36, "t_s": 1.65, "alpha_s2_per_rad2": 4.0, "rudder_offset_deg": 2.0, "rudder_lag_s": 0.5},
    "lively": {"k_per_s": 1.2, "t_s": 0.9, "alpha_s2_per_rad2": 2.0, "rudder_offset_deg": -1.5, "rudder_lag_s": 0.25},
}
NOON_S = 1_781_524_800


@cache
def sail(hull, trial_name="zigzag", angle_deg=15.0, seed=0):
    """Rows of time, compass heading, rudder, order and speed, with the noise of real instruments and a light chop."""
    vessel = load_vessel("lanxin").model_copy(update=HULLS[hull])
    trial, random = make_trial(trial_name, vessel, angle_deg), np.random.default_rng(seed)
    heading = rate = rudder = order = chop = 0.0
    rows = []
    while not trial.result:
        time_s = len(rows) / 10
        seen = 350 + math.degrees(heading) + random.normal(0, 0.5)
        wanted = math.degrees(trial.order({"yaw_rad": math.radians(90 - seen)}, time_s))
        order += np.clip(wanted - order, -1, 1)
        rows.append((time_s, seen % 360, rudder + random.normal(0, 0.2), order, 5.6 + random.normal(0, 0.1)))
        chop += -0.2 * chop + random.normal(0, 0.1)
        for _ in range(20):
            rudder += max(min((order - rudder) / max(vessel.rudder_lag_s, 0.005), 10), -10) * 0.005
            drive = vessel.k_per_s * math.radians(rudder - vessel.rudder_offset_deg + chop)
            rate += (drive - rate - vessel.alpha_s2_per_rad2 * rate**3) / vessel.t_s * 0.005
            heading += rate * 0.005
    return np.array(rows)


def write_csv(path, rows):
    np.savetxt(path, rows, "%.2f", ",", header="time_s,heading_deg,rudder_deg,order_deg,speed_mps", comments="")
    return path


def write_nmea(path, rows):
    """As a plain logger writes it: only the fixes tell the time."""
    lines = []
    for tick, (time_s, heading, rudder, order, speed) in enumerate(rows):
        lines += [encode.rmc(NOON_S + time_s, 55, 11, speed, heading)] * (tick % 10 == 0)
        lines += [encode.hdt(heading), encode.rsa(rudder), htc(math.radians(order))]
    path.write_text("\r\n".join(lines))
    return path


def identified(trial, *options):
    out = trial.with_name("boat.yaml")
    assert main(["identify", str(trial), "--out", str(out), "--overwrite", *options]) == 0
    return load_vessel(out)


@pytest.fixture(autouse=True)
def unplotted(request, monkeypatch):
    if "plot" not in request.node.name:
        monkeypatch.setattr("rlca.cli.identify._plot", lambda *_: None)


@pytest.mark.parametrize("hull", HULLS)
@pytest.mark.parametrize(("trial", "write"), [("zigzag", write_nmea), ("turn", write_csv)])
def test_recovers_the_hull(tmp_path, hull, trial, write):
    name = "trial.csv" if write is write_csv else "trial.nmea"
    vessel, truth = identified(write(tmp_path / name, sail(hull, trial, 20.0))), HULLS[hull]
    pace = 5.6 / vessel.reference_speed_mps
    assert vessel.identified
    assert vessel.k_per_s * pace == pytest.approx(truth["k_per_s"], rel=0.1)
    assert vessel.t_s / pace == pytest.approx(truth["t_s"], rel=0.1)
    assert vessel.rudder_offset_deg == pytest.approx(truth["rudder_offset_deg"], abs=0.3)
    assert vessel.rudder_lag_s == pytest.approx(truth["rudder_lag_s"], abs=0.1)


@pytest.mark.parametrize("hull", HULLS)
def test_the_policy_clears_the_imazu_suite_on_an_identified_hull(tmp_path, hull):
    vessel, scenarios = identified(write_csv(tmp_path / "trial.csv", sail(hull, "zigzag", 20.0))), load_suite("imazu")
    for scenario, voyage in zip(
        scenarios, fleet.sail(scenarios, StackSettings(vessel, load_policy("default"))), strict=True
    ):
        verdict = score(scenario, voyage)
        assert verdict.arrived
        assert all(target.closest_m > target.safe_distance_m for target in verdict.targets)


def test_writes_a_plot_and_overwrites_nothing_unasked(tmp_path, capsys):
    trial = write_csv(tmp_path / "trial.csv", sail("nimble"))
    identified(trial)
    assert (tmp_path / "boat.png").read_bytes().startswith(b"\x89PNG")
    assert main(["identify", str(trial), "--out", str(tmp_path / "boat.yaml")]) == 2
    assert "exists already" in capsys.readouterr().err


def test_a_spreadsheets_file_gives_the_same_fit(tmp_path):
    rows = sail("sluggish")
    clean = identified(write_csv(tmp_path / "clean.csv", rows))
    lines = ["\ufeffSea trial 3", "", "Speed (m/s);Time (s);HEADING;Rudder angle;Order [deg]", ";;;;"]
    lines += [";".join(f"{row[column]:.2f}" for column in (4, 0, 1, 2, 3)).replace(".", ",") for row in rows[::-1]]
    (tmp_path / "saved.csv").write_text("\r\n".join(lines))
    assert identified(tmp_path / "saved.csv") == clean


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%dT%H:%M:%S.%f", "%d/%m/%Y %H:%M:%S.%f", "%m/%d/%y %I:%M:%S.%f %p", "%d %b %Y %H:%M:%S", "%X"]
)
def test_times_run_on_past_midnight_however_the_date_is_spelt(tmp_path, spelling):
    moments = [datetime(2026, 6, 12, 23, 59, 58) + timedelta(seconds=second) for second in range(4)]
    rows = "".join(f"{moment:{spelling}},10,5,3\n" for moment in moments)
    (tmp_path / "trial.csv").write_text(f"time,heading_deg,rudder_deg,speed_mps\n{rows}")
    assert read_trial(tmp_path / "trial.csv").rudder_rad.time_s.tolist() == [0, 1, 2, 3]


def test_a_hull_that_hardly_resists_a_turn_is_fitted_by_the_ratio_of_k_to_t():
    time_s, random = np.arange(1500) / 10, np.random.default_rng(0)
    rudder_rad = math.radians(8) * np.cos(math.tau * time_s / 12) * (time_s >= 6)
    push_rad = lfilter([math.radians(0.01)], [1, -0.98], random.normal(size=1500))
    yaw_rad = np.cumsum(lfilter([-3 / 120], [1, 1 / 120 - 1], rudder_rad + push_rad)) / 10  # K is 3 and T is 12.
    series = [Series(time_s, values) for values in (yaw_rad, rudder_rad, np.full(1500, 5.0))]
    fit = identify(TrialLog("slippery", *series, Series(np.empty(0), np.empty(0))), load_vessel("lanxin"))
    assert fit.errors["K"] > 0.1
    assert fit.vessel.k_per_s / fit.vessel.t_s == pytest.approx(0.25, rel=0.15)


def straight_run():
    random = np.random.default_rng(1)
    noise = random.normal(0, 1, (3, 1200))
    return np.transpose([np.arange(1200) / 10, 90 + 0.5 * noise[0], noise[1], 0 * noise[1], 5.6 + 0.1 * noise[2]])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (straight_run, "too little steering"),
        (lambda: sail("nimble") * [1, 0, 1, 1, 1], "too little steering"),
        (lambda: sail("nimble") * [1, 1, -1, 1, 1], "sign is reversed"),
        (lambda: sail("nimble") * [1, 1, 1, 1, 0], "no 10 s under way"),
    ],
)
def test_refuses_a_trial_that_shows_nothing(tmp_path, capsys, rows, cause):
    trial = write_csv(tmp_path / "trial.csv", rows())
    assert main(["identify", str(trial), "--out", str(tmp_path / "boat.yaml")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "boat.yaml").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_s,heading_deg\n0,1\n", "no header with"),
        ("time_s,heading_deg,rudder_deg,speed\n0,1,2,3\n", "speed_mps or speed_kn"),
        ("time_s,heading_deg,rudder_deg,speed_kn\n0,1,2,3\n1,north,2,3\n", "line 3: heading: 'north'"),
        ("time,heading,rudder,speed_kn\n46188.5,1,2,3\n46188.50001,1,2,3\n", "line 3: time: '46188.50001' looks like"),
    ],
)
def test_names_what_is_wrong_with_a_table(tmp_path, capsys, text, cause):
    (tmp_path / "trial.csv").write_text(text)
    assert main(["identify", str(tmp_path / "trial.csv"), "--out", str(tmp_path / "boat.yaml")]) == 2
    assert cause in capsys.readouterr().err


def test_a_bag_gives_the_hull_and_the_gear(tmp_path):
    from rosbags.rosbag2 import Writer
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store, kinds = get_typestore(Stores.ROS2_JAZZY), {"fusion/consumed": "Sentences", "helm/order": "HelmOrder"}
    for kind in kinds.values():
        text = (Path(__file__).parents[2] / f"src/rlca_interfaces/msg/{kind}.msg").read_text()
        store.register(get_types_from_msg(text, f"rlca_interfaces/msg/{kind}"))
    with Writer(tmp_path / "bag", version=9) as bag:
        channels = {
            kind: bag.add_connection(f"/boat/{topic}", f"rlca_interfaces/msg/{kind}", typestore=store)
            for topic, kind in kinds.items()
        }

        def write(kind, time_s, *fields):
            stamp = store.types["builtin_interfaces/msg/Time"](*divmod(round(time_s * 1e9), 10**9))
            name = channels[kind].msgtype
            message = store.types[name](store.types["std_msgs/msg/Header"](stamp, "map"), "run", *fields)
            bag.write(channels[kind], round(time_s * 1e9), store.serialize_cdr(message, name))

        for time_s, heading, rudder, order, speed in sail("sluggish", "zigzag", 20.0) + np.array([NOON_S, 0, 0, 0, 0]):
            lines = [encode.hdt(heading), encode.rsa(rudder), encode.rmc(time_s, 55, 11, speed, heading)]
            write("Sentences", time_s, time_s, False, 0, lines, ["link"] * 3, np.full(3, time_s))
            write("HelmOrder", time_s, math.radians(order), math.nan, 5.6, False, np.zeros(0, np.uint8))
    vessel = identified(tmp_path / "bag")
    assert (vessel.k_per_s, vessel.t_s, vessel.rudder_lag_s) == pytest.approx((0.36, 1.65, 0.5), rel=0.1)
