import http.client
import math
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from rlca.assessment.console import Console
from rlca.state import ORDER, blank

SCRIPT = "<script>window.ran=1</script>"
DECISION = SimpleNamespace(reason="give way, 30° to starboard, Rule 14", target_id=2, waypoint=0, guarded=True)
SHIPS = [("FAR", 5000, 0, 0, 5), (SCRIPT, -20, 305, 0, -5)]


@pytest.fixture
def console():
    console = Console("boat", 0)
    yield console
    console.close()


def status_of(console, method, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(console.url).netloc, timeout=30)
    connection.request(method, path, headers=headers)
    return connection.getresponse().status


def test_the_page_shows_the_state_and_says_when_it_is_stale(console, page, pictures):
    page.goto(console.url)
    assert page.is_visible("#stale")
    *_, picture = pictures(SHIPS, 3)
    live = "document.querySelector('body:not(.stale) #health tr:nth-child(4)') && document.body.innerText"
    for _ in range(300):
        console.show_picture(*picture)
        console.show_intent(DECISION, blank(ORDER, yaw_rad=1.0))
        console.show_helm("engaged", "by the operator", False, [])
        console.show_health("recorder", 2, "the disk is full")
        console.show_sensors(SimpleNamespace(fix_age_s=0.4, heading_age_s=75, rudder_age_s=math.inf, links=[]))
        page.wait_for_timeout(200)
        if shown := page.evaluate(live):
            break
    assert "ENGAGED" in shown and "recorder: the disk is full" in shown
    assert "GNSS\tOK" in shown and "compass\tWARN\tlast heard 01:15 ago" in shown
    assert f"GUARD {SCRIPT}: give way, 30° to starboard, Rule 14" in shown
    assert page.locator("#traffic th").all_text_contents() == [SCRIPT, "FAR"]
    assert page.evaluate("window.ran") is None

    page.wait_for_selector(".stale #stale:has-text('STALE')")
    page.wait_for_selector("#mode:has-text('mode unknown')")
    assert page.inner_text("#intent-text") == "none"


def test_the_page_goes_stale_when_the_console_is_gone(page):
    console = Console("boat", 0)
    page.goto(console.url)
    page.wait_for_selector("#stale:has-text('no new picture')")
    console.close()
    page.wait_for_selector("#stale:has-text('no answer from the console')")


def test_it_is_read_only_and_answers_only_to_this_machines_names(console):
    assert status_of(console, "GET", "/state") == 200
    assert status_of(console, "POST", "/state") == 405
    assert status_of(console, "GET", "/other") == 404
    assert status_of(console, "GET", "/state", Host="example.invalid") == 403


def test_browsers_that_never_read_hold_nobody_up(console, pictures):
    console.show_picture(*next(pictures([(f"SHIP {n}", 50 * n, 900, 0, 0) for n in range(300)], 0)))
    address = urlsplit(console.url)
    stalled = [socket.create_connection((address.hostname, address.port)) for _ in range(8)]
    for each in stalled:
        each.sendall(b"GET /state HTTP/1.1\r\nHost: localhost\r\n\r\nGET /sta")
    assert status_of(console, "GET", "/state") == 200
    for each in stalled:
        each.close()


def test_a_port_in_use_gives_way_to_a_free_one(console):
    second = Console("boat", urlsplit(console.url).port)
    assert second.url != console.url and status_of(second, "GET", "/") == 200
    second.close()
