import csv
import math
from dataclasses import replace

import numpy as np
import pytest
from stages import sail

from rlca.cli import main
from rlca.decision.paper_observation import observe, size
from rlca.decision.policies.policy import load_policy
from rlca.evaluation.scoring import score
from rlca.learning.recipe import Recipe, load_recipe
from rlca.paper import study
from rlca.parallel import run_jobs
from rlca.risk.assessor import Assessor
from rlca.simulation.generators.paper_arena import Arena, single_encounters
from rlca.simulation.plane import place, towards
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_suite
from rlca.state import OWN, TRACK, Role, blank
from rlca.vessel.description import load_vessel

HOLD, PORT, STARBOARD = 5, 0, 10


def seen(ships, obstacles, leg_deg=45.0):
    """The observation on a leg, of ships given as (bearing off the bow, range, course from ours), all at 3.96 m/s."""
    velocity, goal, yaw_rad = towards(leg_deg, 5.6), towards(leg_deg, 990), math.radians(90 - leg_deg)
    own = blank(OWN, yaw_rad=yaw_rad, v_east_mps=velocity.real, v_north_mps=velocity.imag)
    tracks = np.zeros(len(ships), TRACK)
    for row, (bearing_deg, range_m, course_deg) in enumerate(ships):
        at, velocity = towards(leg_deg + bearing_deg, range_m), towards(leg_deg + course_deg, 3.96)
        motion = {"v_east_mps": velocity.real, "v_north_mps": velocity.imag}
        tracks[row] = blank(TRACK, id=row + 1, east_m=at.real, north_m=at.imag, length_m=7, **motion)
    out = np.full(size(obstacles), np.nan, np.float32)
    observe(own, tracks, Assessor().assess(own, tracks), goal.real, goal.imag, yaw_rad, out)
    return out


@pytest.mark.parametrize("leg_deg", [45, 0, 180, 271.5])
def test_the_state_is_the_same_on_a_leg_of_any_heading(leg_deg):
    expected = [0, 0, 0, 0, 0, 600 / 300 - 1, math.radians(30), math.radians(45 + 270 - 180), 0]
    assert seen([(30, 600, 270)], 1, leg_deg) == pytest.approx(expected, abs=1e-5)


def test_closing_targets_come_first_and_harmless_ones_not_at_all():
    passed, threat, farther, harmless = (180, 60, 180), (0, 240, 180), (0, 750, 180), (90, 500, 180)
    distances_m = (seen([passed, farther, harmless, threat, threat], 4)[5::4] + 1) * 300
    assert distances_m == pytest.approx([240, 240, 750, 60], abs=1e-3)
    assert (seen([harmless], 2) == seen([], 2)).all()


def test_every_start_is_on_a_collision_course_and_the_figures_have_the_paper_s_bearings():
    for angle_deg in range(0, 360, 15):
        (target,) = Arena().scenario("", [angle_deg]).targets
        run = towards(target.course_deg, target.speed_mps * 350 * math.sqrt(2) / 5.6)
        assert complex(target.east_m, target.north_m) + run == pytest.approx(500 + 500j, abs=0.02)
    starts = [scenario.targets[0] for scenario in single_encounters()]
    bearings_deg = [math.degrees(math.atan2(start.east_m - 150, start.north_m - 150)) - 45 for start in starts]
    assert bearings_deg == pytest.approx([0, 15, 25, 0], abs=0.01)


def test_the_printed_rewards():
    task = load_recipe("paper_printed", {"boats": 2}).make_task(0)
    first = task.step(np.array([HOLD, STARBOARD])).rewards.copy()
    error_deg = math.degrees(task.boats[1]["course_error_rad"])
    assert 1 < error_deg < 3 and first == pytest.approx([200 * 6 + 25, 200 * (6 - error_deg) - 15], abs=0.01)
    while not (step := task.step(np.array([HOLD, STARBOARD]))).terminated[0]:
        pass
    assert task.boats[0]["collided"] and step.rewards[0] == pytest.approx(1225 - 2000, abs=0.01)
    assert task.step(np.array([HOLD, HOLD])).rewards[0] == 0 and task.boats[0]["steps"] == 0


def test_port_rudder_is_against_the_rules_when_giving_way_and_any_rudder_when_standing_on():
    only_rules = dict.fromkeys(["course_factor", "shrinking", "growing", "steady_on_course", "steady_off_course"], 0)
    task = load_recipe("paper_printed", {"boats": 64, "task_settings.rewards": only_rules}).make_task(0)
    for _ in range(60):
        task.step(np.full(64, HOLD))
    actions = np.tile([PORT, STARBOARD], 32)
    rewards, roles = task.step(actions).rewards, task.encounters["role"][:, 0]
    for role, penalised in (Role.CROSSING_GIVE_WAY, [-10, 0]), (Role.CROSSING_STAND_ON, [-10, -10]):
        for action, expected in zip((PORT, STARBOARD), penalised, strict=True):
            assert set(rewards[(roles == role) & (actions == action)].round()) == {expected}


def test_the_boat_sees_and_sails_what_training_did():
    task, on_board = load_recipe("paper", {"boats": 1}).make_task(1), []
    actions = [HOLD] * 10 + [STARBOARD, 7, PORT, 3] + [HOLD] * 20 + [PORT, STARBOARD] + [HOLD] * 500

    def scripted(observations):
        on_board.append(observations[0].copy())
        return np.eye(11, dtype=np.float32)[[actions[len(on_board) - 1]]]

    (voyage,) = sail([task.scenarios[0]], replace(load_policy("paper"), q_values=scripted), task.vessel, guard=False)
    for second in range(60):
        assert on_board[second] == pytest.approx(task.observations[0], abs=2e-3)
        task.step(np.array([actions[second]]))
    assert voyage.track[:61] == pytest.approx(task.track(0), abs=0.05)


def verdicts(scenarios):
    voyages = sail(scenarios, load_policy("paper"), load_vessel("lanxin"), guard=False)
    return [score(scenario, voyage) for scenario, voyage in zip(scenarios, voyages, strict=True)]


def test_the_shipped_model_arrives_clear_from_95_percent_of_the_starts():
    results = verdicts(load_suite("paper"))
    assert len(results) == 360 and sum(result.arrived and result.margin >= 1 for result in results) >= 342


def test_the_shipped_model_keeps_the_rules_in_the_four_encounters_on_any_heading():
    def turned(scenario, by_deg):
        content, spin = scenario.model_dump(exclude_none=True), towards(90 + by_deg)
        for part in content["own"], *content["route"], *content["targets"]:
            part |= place(complex(part["east_m"], part["north_m"]) * spin)
            part |= {key: (part[key] + by_deg) % 360 for key in ("heading_deg", "course_deg") if key in part}
        return Scenario.model_validate(content)

    scenarios = [turned(scenario, by_deg) for scenario in single_encounters() for by_deg in (0, 135, 250)]
    assert [result.faults for result in verdicts(scenarios)] == [()] * 12


def test_the_study_s_recipes_differ_only_in_their_parts():
    def parts(job):
        recipe = Recipe.model_validate_json(job.recipe)
        return recipe.target.double, recipe.dueling, recipe.exploration.category_bonus > 0, recipe.replay.discard_half

    assert {job.label: parts(job) for job in study.plan({16}, 1, ["dueling"], {}, "cpu")} == {
        "RLCA": (True, True, True, True),
        "D3QN": (True, True, False, False),
        "DQN": (False, False, False, False),
        "RLCA without dueling": (True, False, True, True),
    }


def test_reproduce_draws_every_figure_and_keeps_finished_runs(small, tmp_path):
    changes = small | {"budget.episodes": 3, "evaluations": 1}
    command = ["reproduce", f"--out={tmp_path}", "--seeds=1", "--workers=1"]
    command += [f"--set={key}={value}" for key, value in changes.items()]
    assert main(command) == 0
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [f"figure_{n}.png" for n in range(14, 23)]
    with (tmp_path / "encounters.csv").open(encoding="utf-8") as file:
        assert [row["faults"] for row in csv.DictReader(file)] == ["none"] * 6
    finished = {path: path.stat().st_mtime_ns for path in (tmp_path / "finished").iterdir()}
    assert main([*command, "--figures=16"]) == 0
    assert len(finished) == 4 and finished == {path: path.stat().st_mtime_ns for path in finished}
    assert len(list((tmp_path / "finished").iterdir())) == 4


def test_a_study_on_a_cluster_equals_one_in_this_process(small, cluster):
    jobs = study.plan({14}, 1, [], small | {"budget.episodes": 16}, "cpu")
    ((_, there),) = run_jobs(study.run_job, jobs, cluster=cluster)
    assert there.returns.tolist() == study.run_job(jobs[0]).returns.tolist()
