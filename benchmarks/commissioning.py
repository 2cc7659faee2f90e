"""Commission three hulls: the helm's zig-zag with noisy instruments, rlca identify's fit, then the Imazu suite.

The suite is sailed by the true hull, under a stack that knows only the fitted vessel file.

./run python benchmarks/commissioning.py
"""

import math
import tempfile
from pathlib import Path

import numpy as np

from rlca.commissioning.identification import identify
from rlca.commissioning.trial_log import read_trial
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import score
from rlca.helm.gear.htc import htc
from rlca.helm.modes import Mode
from rlca.helm.settings import HelmSettings
from rlca.navigation.mission import Mission
from rlca.sensing.nmea import encode
from rlca.simulation.loop import sail_through_nmea
from rlca.simulation.rig.boat import Rig
from rlca.simulation.rig.rehearsal import Rehearsal
from rlca.simulation.rig.wiring import write_passage
from rlca.simulation.scenarios import load_scenario, load_suite
from rlca.simulation.simulator import START_UTC_S, Simulator
from rlca.vessel.description import Vessel, load_vessel

ASSUMED = load_vessel("lanxin")
HULLS = {
    "assumed": {},
    "sluggish": {"k_per_s": 0.4, "t_s": 1.5, "alpha_s2_per_rad2": 4.0, "rudder_offset_deg": 2.0, "rudder_lag_s": 0.5},
    "lively": {"k_per_s": 1.2, "t_s": 0.9, "alpha_s2_per_rad2": 2.0, "rudder_offset_deg": -1.5, "rudder_lag_s": 0.25},
}
RUDDER_SIGMA_DEG = 0.2


def commission(truth: Vessel, folder: Path) -> Vessel:
    scenario, random = load_scenario("head_on").model_copy(update={"targets": []}), np.random.default_rng(0)
    rig = Rig(scenario, truth, sensors="realistic")
    rig.vessel = ASSUMED  # All that the helm knows before the trial.
    mission = Mission(None, 5.6, str(write_passage(rig, folder)[1]))
    boat = Rehearsal(rig, load_policy("vo"), mission, HelmSettings(throttle="manual", speed_mps=5.6))
    boat.run(5)
    if refusals := boat.helm.start_trial(boat.now_s, "zigzag"):
        raise SystemExit("; ".join(refusals))
    with (folder / "trial.nmea").open("w") as log:
        while boat.helm.mode is Mode.TRIAL:
            boat.step()
            for line in [*boat.lines, htc(rig.rudder_order_rad)]:
                if "RSA" in line[:6]:
                    line = encode.rsa(float(line.split(",")[1]) + random.normal(0, RUDDER_SIGMA_DEG))
                print(f"{START_UTC_S + boat.now_s:.2f} {line}", file=log)
    print(f"  {boat.helm.reason}")
    return identify(read_trial(folder / "trial.nmea"), ASSUMED).vessel


def main() -> None:
    policy = load_policy("default")
    for name, changes in HULLS.items():
        print(name)
        truth = ASSUMED.model_copy(update=changes)
        with tempfile.TemporaryDirectory() as folder:
            fitted = commission(truth, Path(folder))
        pace = truth.reference_speed_mps / fitted.reference_speed_mps
        for label, true, found in (
            ("K", truth.k_per_s, fitted.k_per_s * pace),
            ("T", truth.t_s, fitted.t_s / pace),
            ("α", truth.alpha_s2_per_rad2, fitted.alpha_s2_per_rad2),
            ("offset", truth.rudder_offset_deg, fitted.rudder_offset_deg),
            ("lag", truth.rudder_lag_s, fitted.rudder_lag_s),
        ):
            print(f"  {label}: true {true:g}, fitted {found:.3g}" + (f" ({found / true - 1:+.1%})" if true else ""))
        verdicts = []
        for scenario in load_suite("imazu"):
            simulator = Simulator(scenario, truth)
            decisions = sum(1 for _ in sail_through_nmea(simulator, StackSettings(fitted, policy)))
            verdicts.append(score(scenario, simulator.voyage(decisions, 0)))
        margins = [min((t.closest_m / t.safe_distance_m for t in v.targets), default=math.inf) for v in verdicts]
        clear = sum(verdict.arrived and margin >= 1 for verdict, margin in zip(verdicts, margins, strict=True))
        print(f"  Imazu: {clear} of {len(verdicts)} arrive clear, {sum(v.clean for v in verdicts)} clean")


if __name__ == "__main__":
    main()
