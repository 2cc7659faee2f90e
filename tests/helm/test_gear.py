"""The steering links, against real sockets and terminals on this machine."""

import math
import os
import socket
import time
import tty
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pynmeagps import NMEAReader

from rlca.errors import InputError
from rlca.helm.gear.htc import htc, ordered_rad
from rlca.helm.gear.link import SAFE, Command
from rlca.helm.gear.opening import check_steering, open_gear
from rlca.helm.heartbeat import hbt, wants_stop
from rlca.helm.modes import Helm, Mode
from rlca.helm.settings import HelmSettings
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.sentences import find_sentence
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")
PORT_TEN = Command(math.radians(-10), 3.0)
PORT_TEN_HTC = b"$INHTC,V,10.0,L,R,N,,,,,,,,T,C*56\r\n"


def until(condition):
    deadline_s = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline_s
        time.sleep(0.01)
    return result


def problem(gear):
    gear.poll(time.monotonic())
    return gear.problem(time.monotonic())


def bound(kind):
    server = socket.socket(socket.AF_INET, kind)
    server.bind(("127.0.0.1", 0))
    server.settimeout(60)
    return server


def test_another_parser_reads_htc_as_a_rudder_order_and_nothing_more():
    parsed = NMEAReader.parse(f"{htc(math.radians(12.34))}\r\n".encode())
    assert (parsed.override, parsed.cmdrudderang, parsed.cmdrudderdir) == ("V", 12.3, "R")
    assert (parsed.steermode, parsed.turnmode, parsed.cmdheading, parsed.cmdrudderlimit) == ("R", "N", "", "")
    assert htc(-1e-9).startswith("$INHTC,V,0.0,R,")


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.floats(-60, 60))
def test_an_order_survives_htc(degrees):
    assert math.degrees(ordered_rad(find_sentence(htc(math.radians(degrees))))) == pytest.approx(degrees, abs=0.051)


def test_udp_carries_orders_and_feedback_and_notices_a_missing_listener():
    with bound(socket.SOCK_DGRAM) as server:
        gear = open_gear(f"udp://127.0.0.1:{server.getsockname()[1]}", "")
        until(lambda: not problem(gear))
        gear.send(PORT_TEN)
        data, sender = server.recvfrom(100)
        assert data == PORT_TEN_HTC
        server.sendto(f"{encode.hdt(5)}\r\n{encode.rsa(-3)}\r\n".encode(), sender)
        assert until(lambda: gear.poll(0)) == [encode.rsa(-3)]
    with closing(gear):
        assert "nothing listens" in until(lambda: (gear.send(SAFE), problem(gear))[1])


def test_tcp_is_down_when_its_server_goes():
    with bound(socket.SOCK_STREAM) as server:
        server.listen()
        gear = open_gear(f"tcp://127.0.0.1:{server.getsockname()[1]}", "")
        with server.accept()[0] as peer:
            until(lambda: not problem(gear))
            gear.send(PORT_TEN)
            assert peer.recv(100) == PORT_TEN_HTC
    with closing(gear):
        assert "steering link down" in until(lambda: problem(gear))


def test_a_serial_port_shared_with_fusion_is_written_but_not_read():
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    url = f"serial://{os.ttyname(theirs)}?baud=4800"
    with closing(open_gear(url, url)) as gear:
        until(lambda: not problem(gear))
        os.write(ours, b"$AGRSA\n")
        gear.send(PORT_TEN)
        assert os.read(ours, 100) == PORT_TEN_HTC
        assert until(lambda: os.read(theirs, 100)) == b"$AGRSA\n"
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("steering", "nmea", "cause"),
    [
        ("/dev/ttyUSB0", "", "a link is udp://"),
        ("udp://127.0.0.1:10110", "udp://127.0.0.1:10110", "straight back"),
        ("serial:///dev/ttyS9?baud=4800", "serial:///dev/ttyS9?baud=38400", "another baud rate"),
        ("udp://127.0.0.1:10111", f"file://{__file__}", "a played log must not steer"),
        ("ros", f"file://{__file__}", "a played log must not steer"),
    ],
)
def test_a_link_that_cannot_be_right_is_refused(steering, nmea, cause):
    with pytest.raises(InputError, match=cause):
        check_steering(steering, nmea)


def test_only_the_operators_heartbeat_counts():
    assert [wants_stop(hbt(3)), wants_stop(hbt(4, stop=True))] == [False, True]
    assert wants_stop(encode.sentence("AIHBT", 60, "A", 1)) is None


def test_mavlink_orders_a_heading_and_a_speed_and_tells_a_person_from_a_failsafe():
    mavlink = pytest.importorskip("pymavlink.dialects.v20.ardupilotmega")
    codec = mavlink.MAVLink(None, srcSystem=7, srcComponent=1)
    with bound(socket.SOCK_STREAM) as server:
        server.listen()
        steering = f"mavlink+tcp://127.0.0.1:{server.getsockname()[1]}"
        with closing(open_gear(steering, "")) as gear, server.accept()[0] as peer:

            def beat(base_mode, mode):
                """As Rover does: a surface boat, ArduPilot, and mode 15 for Guided."""
                peer.send(codec.heartbeat_encode(11, 3, base_mode, mode, 4).pack(codec))

            until(lambda: "no heartbeat" in problem(gear))
            until(lambda: (beat(1, 15), problem(gear))[1] == "the autopilot is not armed")
            until(lambda: not (beat(129, 15), problem(gear))[1])
            asked = []
            until(lambda: asked.extend(codec.parse_buffer(peer.recv(1000)) or ()) or len(asked) == 3)
            assert {(ask.command, ask.param1, ask.param2) for ask in asked} == {
                (511, 30, 1e5),
                (511, 33, 5e5),
                (511, 24, 5e5),
            }
            gear._asked_s = math.inf  # Only orders follow.
            gear.send(Command(0.1, 4.0, yaw_rad=math.radians(90 - 200)))
            (order,) = codec.parse_buffer(peer.recv(100))
            assert (order.get_type(), order.target_system) == ("SET_POSITION_TARGET_LOCAL_NED", 7)
            # On a southerly heading too, x must be positive, or Rover goes astern.
            assert (order.coordinate_frame, order.type_mask, order.vx, order.vy) == (1, 0b1001_1100_0111, 4, 0)
            assert math.degrees(order.yaw) == pytest.approx(200)

            helm = Helm([gear], LANXIN, HelmSettings(steering=steering))
            helm.stop(time.monotonic())
            (order,) = codec.parse_buffer(peer.recv(100))
            assert (order.type_mask, order.vx, order.yaw_rate) == (0b0101_1100_0111, 0, 0)
            beat(129, 0)
            until(lambda: (problem(gear), gear.overridden)[1])
            helm.tick(time.monotonic(), time.time())
            assert (helm.mode, helm.wants_stop) == (Mode.STOPPED, True)
            for mode, name in ((4, "HOLD"), (11, "RTL")):
                beat(129, mode)
                until(lambda name=name: problem(gear) == f"the autopilot is in mode {name}, not Guided")
                assert not gear.overridden
