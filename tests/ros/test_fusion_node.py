"""The live fusion node, alone in its own process, on a loopback link and on drivers' topics."""

import itertools
import math
import random
import socket
import time

import pytest
from pytest import approx
from sea import MMSI, at

from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.sensing.nmea import encode

pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")

from geometry_msgs.msg import TwistStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Imu, NavSatFix
from transforms3d.euler import euler2quat

from rlca_interfaces.msg import Detection, Detections, Sentences
from rlca_ros import topics
from rlca_ros.stage import seconds, stamp


@pytest.fixture
def start_fusion(start):
    def start_fusion(**given):
        words = [word for name, value in given.items() for word in ("-p", f"{name}:={value}")]
        return start("rlca_ros", "fusion", "--ros-args", *words)

    return start_fusion


def repeating(probe, send, condition):
    """Instruments never stop talking, and a first datagram or best-effort message may be lost."""
    timer = probe.create_timer(0.1, send)
    found = probe.until(condition)
    probe.destroy_timer(timer)
    return found


def said(diagnostics):
    return " | ".join(status.message for array in diagnostics for status in array.status)


def test_links_noise_and_the_journal(start_fusion, probe):
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind(("127.0.0.1", 0))
        where = spare.getsockname()
    pictures, journal, health, diagnostics = map(
        probe.collect, (topics.TRAFFIC, topics.CONSUMED, topics.HEALTH, topics.DIAGNOSTICS)
    )
    url, absent = f"udp://127.0.0.1:{where[1]}", "serial:///no/such/port"
    node = start_fusion(nmea=f"{url},{absent}", sensors="realistic", own_mmsi=MMSI + 1, variation_deg=2)
    probe.until(lambda: journal and health and "no GNSS fix" in said(diagnostics) and absent in said(diagnostics))
    assert (health[-1].fix_age_s, health[-1].traffic) == (math.inf, "silent")
    rng = random.Random(0)
    with socket.socket(type=socket.SOCK_DGRAM) as instruments:

        def send():
            lines = [encode.sentence("HCHDM", 28, "M"), encode.rmc(time.time(), 55, 11, 0, 0), encode.ttm(4, 900, 0)]
            lines += [encode.vdm_position(mmsi, *at(0, 900), 0, 0) for mmsi in (MMSI, MMSI + 1)]
            instruments.sendto(rng.randbytes(3000) + b"\0\n" + "\r\n".join(lines).encode(), where)

        repeating(probe, send, lambda: len(pictures) >= 2 and health[-1].traffic == "targets")
    last = pictures[-1]
    assert [(track.mmsi, track.radar_id) for track in last.tracks] == [(MMSI, 4)]
    assert (last.tracks[0].north_m, math.degrees(last.own.yaw_rad)) == approx((900, 60), abs=0.5)

    probe.until(lambda: journal[-1].tick >= last.tick)
    again = Fusion(FusionSettings(own_mmsi=MMSI + 1, variation_deg=2))
    for batch in (batch for batch in journal if batch.tick <= last.tick):
        for line, time_s, link in zip(batch.lines, batch.times_s, batch.links, strict=True):
            again.consume(line, time_s, link)
        picture = again.picture(batch.time_s)
    assert picture.tracks["position_sigma_m"].tolist() == [last.tracks[0].position_sigma_m]
    node.interrupt()
    assert "Traceback" not in node.finish()


def test_best_effort_drivers_and_a_detector(start_fusion, probe):
    pictures, diagnostics = probe.collect(topics.TRAFFIC), probe.collect(topics.DIAGNOSTICS)
    fix, played, imu = NavSatFix(latitude=55.0, longitude=11.0), NavSatFix(latitude=55.0, longitude=11.0), Imu()
    fix.status.status = played.status.status = 0
    played.header.stamp = stamp(1000.0)
    # Heading 030, mounted on its side, turning to port.
    turn = imu.orientation
    turn.w, turn.x, turn.y, turn.z = euler2quat(math.pi / 2, 0, math.radians(60)).tolist()
    imu.angular_velocity.y = 0.001
    velocity = TwistStamped()
    velocity.twist.linear.x, velocity.twist.linear.y = 0.1, 0.1 * math.sqrt(3)
    seen = Detections(detections=[Detection(id=3, y_m=-200.0, has_velocity=True, v_x_mps=-1.0, length_m=4.0)])
    seen.header.frame_id = "base_link"
    messages = {"/imu": imu, "/vel": velocity, "/fix": fix, "/detections": seen}
    publishers = {name: probe.create_publisher(type(sent), name, topics.SENSOR) for name, sent in messages.items()}
    start_fusion(live=True, imu_topic="/imu", velocity_topic="/vel")

    repeating(
        probe, lambda: publishers["/fix"].publish(played), lambda: "far from the present" in str(diagnostics[-1:])
    )
    assert not pictures

    def send():
        for name, sent in messages.items():
            publishers[name].publish(sent)

    last = repeating(
        probe, send, lambda: pictures and pictures[-1].tracks and pictures[-1].own.v_east_mps and pictures[-1]
    )
    (track,) = last.tracks
    assert (last.origin.lat_deg, math.degrees(last.own.yaw_rad)) == approx((55, 60), abs=0.2)
    assert (last.own.yaw_rate_radps, last.own.v_east_mps) == approx((0.001, 0.1), rel=0.05)
    assert (track.radar_id, track.length_m, track.east_m, track.north_m) == approx((3, 4, 173, -100), abs=4)
    assert math.degrees(math.atan2(track.v_north_mps, track.v_east_mps)) == approx(-120, abs=5)
    probe.until(lambda: "GNSS fix stale" in said(diagnostics))


def test_a_looped_bag_clears_the_tracks_and_pictures_go_on(start_fusion, probe):
    pictures, health = probe.collect(topics.TRAFFIC), probe.collect(topics.HEALTH)
    clock, instruments = (probe.create_publisher(t.type, t.name, t.qos) for t in (topics.CLOCK, topics.INSTRUMENTS))
    start_fusion(live=True, use_sim_time=True)

    def play(from_s, lines, condition):
        """The clock runs on, as a bag's does."""
        times_s = itertools.count(from_s, 0.1)

        def tick():
            time_s = next(times_s)
            clock.publish(Clock(clock=stamp(time_s)))
            instruments.publish(Sentences(lines=[encode.rmc(time_s, 55, 11, 0, 0), encode.hdt(0), *lines]))

        repeating(probe, tick, condition)

    play(1000.0, [encode.vdm_position(MMSI, *at(0, 900), 0, 180)], lambda: pictures and len(pictures[-1].tracks) == 1)
    play(100.0, [], lambda: seconds(pictures[-1].header.stamp) < 1000)
    assert not pictures[-1].tracks
    probe.until(lambda: health[-1].clock_jumps == 1)


def test_a_distress_beacon_is_an_error_in_the_diagnostics(start_fusion, probe):
    diagnostics = probe.collect(topics.DIAGNOSTICS)
    instruments = probe.create_publisher(topics.INSTRUMENTS.type, topics.INSTRUMENTS.name, topics.INSTRUMENTS.qos)
    start_fusion(live=True)
    batch = Sentences(lines=[encode.vdm_position(972_000_123, *at(0, 900), 0, 0)])
    repeating(probe, lambda: instruments.publish(batch), lambda: "MOB: person in the water" in said(diagnostics))
    (status,) = diagnostics[-1].status
    assert status.level == status.ERROR
