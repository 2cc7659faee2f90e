import http.client
import socket
import threading
from urllib.parse import urlsplit

import pytest

from rlca.assessment.console import Console
from rlca.navigation.progress import Progress
from rlca.risk.assessor import Assessor
from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.sensing.nmea import encode
from rlca.state import Status

SCRIPT = "<script>window.ran=1</script>"
HOLDING = Progress(activity="holding", waypoint=2, waypoints=2, off_station_m=12.0)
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


@pytest.fixture
def feed():
    """`feed(show)` calls `show` at once and then five times a second, in place of the one before, as nodes would."""
    latest, ending, lock = [lambda: None], threading.Event(), threading.Lock()

    def repeat():
        while not ending.wait(0.2):
            with lock:
                latest[0]()

    def feed(show):
        with lock:
            latest[0] = show
            show()

    thread = threading.Thread(target=repeat)
    thread.start()
    yield feed
    ending.set()
    thread.join()


def shows(page, selector, text):
    page.wait_for_function("([at, text]) => document.querySelector(at)?.innerText.includes(text)", arg=[selector, text])


def test_the_page_shows_the_state_and_says_when_it_is_stale(console, page, pictures, feed, decision):
    page.goto(console.url)
    assert page.is_visible("#stale")
    *_, picture = pictures([*SHIPS, ("NEARER", 40, 100, 0, -5)], 3)

    def show(mode):
        console.show_picture(*picture)
        console.show_intent(decision("give way, 30° to starboard, Rule 14", 2, progress=HOLDING))
        console.show_helm(mode, "by the operator", False, [])

    feed(lambda: show("standby"))
    shows(page, "#intent", f"ADVICE, NOT STEERING give way to {SCRIPT}: 30° to starboard, Rule 14")
    feed(lambda: show("holding"))
    shows(page, "#intent", "INTENT give way")
    shows(page, "#progress", "12 m from the station")
    assert page.locator("#traffic th").all_text_contents() == [SCRIPT, "NEARER", "FAR"]
    assert page.locator("#traffic .served th").all_text_contents() == [SCRIPT]
    assert page.evaluate("window.ran") is None

    feed(lambda: None)
    shows(page, ".stale #stale", "STALE")
    shows(page, "#mode", "MODE UNKNOWN")
    shows(page, "#intent", "NO ORDER")


def instruments(console, dead, since_s):
    """The console's view after a minute of sentences, in the last `since_s` of which the `dead` said nothing."""
    fusion, assessor, start_s = Fusion(FusionSettings()), Assessor(), 1_781_524_800
    for second in range(61):
        sentences = {
            "fix": encode.rmc(start_s + second, 55 + second * 2.7e-5, 11.0, 3.0, 0.0),
            "compass": encode.hdt(0.0),
            "rudder": encode.rsa(17.0),
            "ais": encode.vdm_position(211000001, 55.02 - second * 4.5e-5, 11.01, 5.0, 180.0),
        }
        for name, line in sentences.items():
            if name not in dead or second <= 60 - since_s:
                fusion.consume(line, start_s + second, "ais" if name == "ais" else "boat")
        picture = fusion.picture(start_s + second)
    encounters, health = assessor.assess(picture.own, picture.tracks), fusion.health(start_s + 60)

    def show():
        console.show_picture(
            picture.own, picture.tracks, encounters, picture.identities, picture.reported["age_s"].tolist()
        )
        console.show_sensors(health)

    return show


def test_each_readout_says_when_its_sensor_is_dead(console, page, feed):
    page.goto(console.url)
    for dead, since_s, expected in [
        ([], 0, {"#rudder": "17° S", "#heading": "000°", "#age": "live", "#in-order": "GNSS, compass, rudder sensor"}),
        (["rudder"], 9, {"#rudder-doubt": "lost 00:09", "#rudder": "–", "#heading": "000°"}),
        (["rudder"], 99, {"#rudder-doubt": "no sensor", "#rudder": "–"}),
        (["compass"], 9, {"#heading-doubt": "lost 00:09", "#heading": "–", "#rudder": "17° S"}),
        (["fix"], 9, {"#cog-doubt": "DR 00:09", "#sog-doubt": "DR 00:09", "#age": "dead reckoning"}),
        (["ais"], 9, {"#problems": "QUIET ais: last heard 00:09 ago", "#age": "live"}),
        (["ais"], 50, {"#traffic td": "DR"}),
        (["fix", "compass", "rudder", "ais"], 9, {".stale #stale": "NO INPUT for 00:09", "#traffic td": "DR"}),
    ]:
        feed(instruments(console, dead, since_s))
        for selector, text in expected.items():
            shows(page, selector, text)


def test_an_alarm_stays_until_it_is_acknowledged_and_a_distress_call_leads_the_list(console, page, pictures, feed):
    *_, picture = pictures(SHIPS, 3)
    picture[1]["status"][0] = Status.PERSON
    feed(lambda: console.show_picture(*picture))
    console.show_health("recorder", 2, "the disk is full")
    console.show_health("recorder", 0, "recording")
    console.show_health("fusion", 2, "MOB: person in the water (MMSI 972000001); no compass")
    page.goto(console.url)
    shows(page, "#traffic td", "DISTRESS")
    alarms = page.locator("#alarms span")
    assert alarms.all_inner_texts() == [
        "First: recorder: the disk is full (ended)",
        "DISTRESS: MOB: person in the water (MMSI 972000001)",
    ]
    for _ in range(2):
        page.locator("#alarms button").first.click()
    page.click("#theme")
    page.reload()
    shows(page, "#alarms", "DISTRESS")
    assert (alarms.count(), page.locator("#alarms .new").count(), page.inner_text("#theme")) == (1, 0, "Day")


def test_a_restart_leaves_no_track_that_nobody_sailed_and_no_old_title(page, pictures, feed):
    console, seconds, frame = Console("/sim", 0, "one"), pictures(SHIPS, 10_000), ["first"]
    feed(lambda: console.show_picture(*next(seconds), frame=frame[0]))
    page.goto(console.url)
    page.wait_for_function("() => live.wakes.get(undefined)?.north.length > 2")
    frame[0], before_m = "second", page.evaluate("live.wakes.get(undefined).north.at(-1)")
    page.wait_for_function("() => live.last.frame === 'second'")
    assert page.evaluate("live.wakes.get(undefined).north[0]") > before_m
    feed(lambda: None)
    console.close()
    console = Console("/boat", urlsplit(console.url).port, "two")
    page.wait_for_selector("h1:has-text('/boat')")
    assert page.evaluate("window.live?.wakes.size ?? 0") == 0
    console.close()


def test_a_pinch_zooms_about_the_boat(console, page, pictures, feed):
    *_, picture = pictures(SHIPS, 3)
    feed(lambda: console.show_picture(*picture))
    page.goto(console.url)
    shows(page, "#age", "live")
    before, touch = page.evaluate("live.chart.pxPerM"), page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100), ("touchEnd", 0)):
        points = [{"x": 300 + side * apart, "y": 400} for side in (-1, 1) if apart]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert page.evaluate("[live.chart.pxPerM, live.chart.east, live.chart.north]") == pytest.approx([2 * before, 0, 15])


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
