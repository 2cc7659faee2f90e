"""The boat graph inside another ROS stack, which has the clock and drives the boat by twists, as Gazebo would."""

import math

import pytest
from rehearsing import CATAMARAN, empty_sea

pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")

from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger

from rlca.simulation.rig.boat import Rig
from rlca.simulation.rig.wiring import write_passage
from rlca.state import OWN, blank
from rlca_interfaces.msg import Sentences
from rlca_ros import topics
from rlca_ros.stage import seconds, stamp
from rlca_ros.transforms import TFMessage, Transforms


class World:
    """A step of 0.1 s for each tick of a timer, while it `runs`."""

    def __init__(self, probe, rig):
        self.rig, self.time_s, self.runs = rig, 100.0, True
        self.twists = probe.collect(topics.TWIST, "/usv")
        self._clock = probe.create_publisher(Clock, "/clock", 10)
        self._instruments = probe.create_publisher(Sentences, "/usv/instruments", 100)
        probe.create_timer(0.05, self._step)

    def _step(self):
        if not self.runs:
            return
        if self.twists:
            twist = self.twists[-1].twist
            self.rig.order(CATAMARAN.rudder_for_turn_rad(-twist.angular.z, self.rig.sog_mps), twist.linear.x)
        self.time_s += 0.1
        self._clock.publish(Clock(clock=stamp(self.time_s)))
        self._instruments.publish(Sentences(lines=self.rig.step()))


def test_the_boat_steers_by_twists_on_a_simulators_clock_and_faults_when_it_is_reset(start, probe, tmp_path):
    rig = Rig(empty_sea((900, 0), speed_mps=2.5), CATAMARAN, moored=True)
    rig.steering_mode = ""
    route, area = write_passage(rig, tmp_path)
    (limits := tmp_path / "limits.yaml").write_text(
        "helm: {ros__parameters: {heading_timeout_s: 10, order_timeout_s: 10, least_heading_rate_hz: 0}}"
    )
    given = {"steering": "ros+turn_rate", "throttle": "ros", "vessel": "catamaran", "route": route, "area": area}
    given |= {"use_sim_time": "true", "markers": "true", "policy": "vo", "record": "false", "params_file": limits}
    graph = start("rlca_bringup", "boat", "namespace:=usv", *(f"{name}:={value}" for name, value in given.items()))
    world, statuses = World(probe, rig), probe.collect(topics.HELM_STATUS, "/usv")
    markers = probe.collect(topics.MARKERS, "/usv")
    transforms = probe.collect(topics.Topic("/tf", TFMessage, topics.LATEST)) if TFMessage else None
    probe.until(lambda: statuses and not statuses[-1].refusals and markers)
    assert not world.twists
    rig.moored = False
    probe.until(lambda: probe.call(Trigger, "/usv/helm/engage").success)
    probe.until(lambda: math.degrees(rig.yaw_rad) < 50 or statuses[-1].mode == "fault")
    assert statuses[-1].mode == "engaged", graph.output
    twist = world.twists[-1]
    assert (twist.header.frame_id, twist.twist.linear.x) == ("base_link", 2.5)
    assert math.degrees(twist.twist.angular.z) == pytest.approx(-6, abs=1.5)
    assert seconds(twist.header.stamp) == pytest.approx(world.time_s, abs=5)
    if transforms is not None:
        assert [each.child_frame_id for each in transforms[-1].transforms] == ["odom", "base_link"]

    world.time_s = 0.0
    probe.until(lambda: statuses[-1].mode == "fault" and world.twists[-1].twist.linear.x == 0)
    assert (statuses[-1].reason, world.twists[-1].twist.angular.z) == ("clock jumped", 0)
    probe.until(lambda: probe.call(Trigger, "/usv/helm/engage").success)


def test_a_jump_of_the_fix_moves_odom_and_not_the_boat_within_it(probe):
    transforms = Transforms(probe)
    for time_s, north_m in ((0, 10), (1, 12), (2, 20)):
        own = blank(OWN, time_s=time_s, east_m=5, north_m=north_m, v_north_mps=2, yaw_rad=math.pi / 2)
        odom, boat = transforms.follow(own)
    frames = [(each.header.frame_id, each.child_frame_id) for each in (odom, boat)]
    assert frames == [("map", "odom"), ("odom", "base_link")]
    assert [(each.transform.translation.x, each.transform.translation.y) for each in (odom, boat)] == [(5, 16), (0, 4)]
    assert (boat.transform.rotation.z, boat.transform.rotation.w) == pytest.approx((0.5**0.5, 0.5**0.5))
    assert transforms.follow(own) == []
