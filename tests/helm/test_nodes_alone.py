"""The decision and helm nodes by themselves, as in someone else's stack."""

import math

import pytest

pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from std_srvs.srv import Trigger

from rlca_interfaces import msg
from rlca_ros import topics


def start_node(start, name, **parameters):
    return start(
        "rlca_ros", name, "--ros-args", *(w for key, value in parameters.items() for w in ("-p", f"{key}:={value}"))
    )


def test_the_decision_node_is_managed_and_answers_anothers_assessment(start, probe, tmp_path):
    route = tmp_path / "route.gpx"
    start_node(start, "decision", route=route, policy="vo", speed_mps=5, autostart="false")

    def change(transition):
        return probe.call(ChangeState, "/decision/change_state", transition=Transition(id=transition)).success

    assert not change(Transition.TRANSITION_CONFIGURE)
    route.write_text('<gpx><rte><rtept lat="55.02" lon="11"/></rte></gpx>')
    assert change(Transition.TRANSITION_CONFIGURE)
    assert probe.call(GetState, "/decision/get_state").current_state.label == "inactive"
    assert change(Transition.TRANSITION_ACTIVATE)

    decisions = probe.collect(topics.DECISION)
    publisher = probe.create_publisher(msg.Assessment, topics.ASSESSMENT.name, 10)
    own = msg.OwnState(yaw_rad=math.pi / 2, v_north_mps=5.0)
    ship = msg.Track(id=1, north_m=300.0, v_north_mps=-5.0, length_m=7.0)
    traffic = msg.Traffic(origin=msg.Origin(lat_deg=55.0, lon_deg=11.0), own=own, tracks=[ship])
    meeting = msg.Encounter(
        id=1,
        role=msg.Encounter.HEAD_ON,
        range_m=300.0,
        tcpa_s=30.0,
        safe_distance_m=30.0,
        opening_yaw_rad=math.pi / 2,
        opening_v_north_mps=5.0,
    )

    def publish():
        publisher.publish(msg.Assessment(traffic=traffic))  # It lacks its encounter, and is skipped.
        publisher.publish(msg.Assessment(traffic=traffic, encounters=[meeting]))

    probe.create_timer(0.1, publish)
    probe.until(lambda: decisions)
    assert (decisions[0].target_id, decisions[0].rule) == (1, "14")
    assert decisions[0].order.yaw_rad < math.radians(90 - 15)


def test_the_helm_orders_a_driver_on_a_topic_and_keeps_simulated_time_from_real_links(start, probe):
    simulated = start_node(start, "helm", steering="apb+udp://127.0.0.1:10111", use_sim_time="true")
    assert "needs the real clock" in simulated.finish(2)
    start_node(start, "helm", steering="ros", throttle="ros", vessel="lanxin")
    assert "no driver listens to gear/command" in probe.call(Trigger, "/helm/engage").message
    commands, stops = probe.collect(topics.GEAR), probe.collect(topics.STOP)
    probe.until(lambda: len(stops) > 5 and "no driver" not in probe.call(Trigger, "/helm/engage").message)
    assert not commands
    assert not any(stop.data for stop in stops)
    assert probe.call(Trigger, "/helm/stop").success
    probe.until(lambda: len(commands) > 2 and stops[-1].data)
    assert {(command.rudder_rad, command.speed_mps) for command in commands} == {(0, 0)}
