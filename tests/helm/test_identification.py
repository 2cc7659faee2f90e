"""Trials come from an integrator of their own, so that the fit cannot share a mistake with the product's hull."""

import math
from functools import cache

import numpy as np
import pytest

from rlca.cli import main
from rlca.helm.htc import htc
from rlca.helm.trials import make_trial
from rlca.sensing import encode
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
    ],
)
def test_names_what_is_wrong_with_a_table(tmp_path, capsys, text, cause):
    (tmp_path / "trial.csv").write_text(text)
    assert main(["identify", str(tmp_path / "trial.csv"), "--out", str(tmp_path / "boat.yaml")]) == 2
    assert cause in capsys.readouterr().err
