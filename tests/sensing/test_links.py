import os
import queue
import socket
import time

import pytest
from sea import NOON_S

from rlca.errors import InputError
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.links import Link, by_line, split_urls

DEADLINE_S = 30
ONE, TWO = encode.hdt(1), encode.hdt(2)


@pytest.fixture
def heard():
    return queue.Queue()


def bound(kind):
    end = socket.socket(type=kind)
    end.bind(("127.0.0.1", 0))
    end.settimeout(DEADLINE_S)
    return end


def until(condition):
    deadline_s = time.monotonic() + DEADLINE_S
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.01)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_lines_come_whole_however_the_bytes_are_cut(size):
    data, lines = f"{ONE}\r\n\r\n{TWO}\r{ONE}{TWO}".encode(), []
    receive = by_line(lines.append)
    for start in range(0, len(data), size):
        receive(data[start : start + size])
    assert lines == [ONE, TWO, ONE, TWO]


def test_udp_waits_for_its_port_then_listens_and_answers(heard):
    with bound(socket.SOCK_DGRAM) as squatter, bound(socket.SOCK_DGRAM) as peer:
        where = squatter.getsockname()
        with Link(f"udp://127.0.0.1:{where[1]}", by_line(heard.put)) as link:
            until(lambda: "in use" in link.problem)
            squatter.close()
            until(lambda: link.connected)
            assert not link.write(b"to whom?")
            peer.sendto(b"", where)
            peer.sendto(ONE.encode(), where)
            assert heard.get(timeout=DEADLINE_S) == ONE
            assert link.write(b"reply")
            assert peer.recv(99) == b"reply"


def test_udp_sends_and_notices_that_no_one_listens():
    with bound(socket.SOCK_DGRAM) as peer, Link(f"udp://127.0.0.1:{peer.getsockname()[1]}", sending=True) as link:
        until(lambda: link.write(b"order"))
        assert (peer.recv(99), link.refused_s) == (b"order", -float("inf"))
        peer.close()
        until(lambda: link.write(b"order") is not None and link.refused_s > 0)


def test_tcp_connects_late_and_reconnects(heard):
    with (
        bound(socket.SOCK_STREAM) as server,
        Link(f"tcp://127.0.0.1:{server.getsockname()[1]}", by_line(heard.put)) as link,
    ):
        until(lambda: "refused" in link.problem)
        assert not link.write(b"never queued")
        server.listen()
        for line in (ONE, TWO):
            with server.accept()[0] as peer:
                peer.sendall(f"{line}\r\n".encode())
                assert heard.get(timeout=DEADLINE_S) == line
                assert link.write(b"order")
                assert peer.recv(99) == b"order"


def test_a_serial_port_unplugged_and_plugged_in_again(tmp_path, heard):
    port = tmp_path / "ttyUSB0"
    with Link(f"serial://{port}?baud=38400", by_line(heard.put)) as link:
        for line in (ONE, TWO):
            far, near = os.openpty()
            port.symlink_to(os.ttyname(near))
            until(lambda: link.connected)
            os.write(far, f"{line}\r\n".encode())
            assert heard.get(timeout=DEADLINE_S) == line
            assert link.write(b"order")
            assert os.read(far, 99) == b"order"
            port.unlink(), os.close(far), os.close(near)
            until(lambda: not link.connected)


def test_a_file_is_played_at_its_own_pace(tmp_path, heard):
    lines = [encode.rmc(NOON_S + time_s, 55, 11, 0, 0) for time_s in (0, 20)]
    (path := tmp_path / "a log.nmea").write_text("\n".join(lines))
    start_s = time.monotonic()
    with Link(f"{path.as_uri()}?speed=100", by_line(heard.put)) as link:
        assert [heard.get(timeout=DEADLINE_S) for _ in lines] == lines
        assert time.monotonic() - start_s >= 0.2
        until(lambda: link.problem == "the log has ended")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("/dev/ttyUSB0", "a link is udp://"),
        ("udp://127.0.0.1", "needs a host and a port"),
        ("tcp://127.0.0.1:99999", "out of range"),
        ("serial:///dev/x?buad=4800", "unknown option 'buad'"),
        ("serial:///dev/x?baud=fast", "'fast'"),
        ("file:///no/such.nmea", "no such file"),
    ],
)
def test_a_bad_url_is_named(url, cause):
    with pytest.raises(InputError, match=cause) as error:
        split_urls(f"udp://127.0.0.1:10110, {url}")
    assert str(error.value).startswith(url)
