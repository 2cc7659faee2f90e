import math
import shutil

import numpy as np
import pytest

from rlca.assessment.logbook import Logbook
from rlca.decision.answers import Decision
from rlca.risk.assessor import Assessor
from rlca.sensing.picture import Identity
from rlca.state import ORDER, OWN, TRACK, blank


def steady_pictures(ships, seconds, start_s=0.0):
    """Our boat heads north from the origin at 5 m/s, among ships (name, east, north, v_east, v_north)."""
    assessor = Assessor()
    identities = {key: Identity(211_000_000 + key, name=ship[0]) for key, ship in enumerate(ships, 1)}
    motion = np.array([ship[1:] for ship in ships], float).reshape(-1, 4)
    for second in range(seconds + 1):
        own = blank(OWN, time_s=start_s + second, north_m=5.0 * second, yaw_rad=math.pi / 2, v_north_mps=5.0)
        tracks = np.zeros(len(ships), TRACK)
        tracks["id"], tracks["length_m"] = list(identities), 7.0
        tracks["east_m"], tracks["north_m"] = (motion[:, :2] + second * motion[:, 2:]).T
        tracks["v_east_mps"], tracks["v_north_mps"] = motion[:, 2:].T
        yield own, tracks, assessor.assess(own, tracks), identities


@pytest.fixture(scope="session")
def pictures():
    return steady_pictures


@pytest.fixture(scope="session")
def decision():
    def make(reason="follow the route", target_id=0, yaw_rad=math.pi / 2, guarded=False, arrived=False, **more):
        order, nothing = blank(ORDER, yaw_rad=yaw_rad, speed_mps=5.0), np.zeros(0)
        return Decision(order, 0, 0, nothing, nothing, nothing, guarded, reason, target_id, "", 0, arrived, **more)

    return make


@pytest.fixture(scope="session")
def logbook_of():
    def make(ships, seconds=120, start_s=0.0, **settings):
        book = Logbook("trial", **settings)
        for own, tracks, encounters, identities in steady_pictures(ships, seconds, start_s):
            book.add(own, tracks, encounters, None, identities)
        return book

    return make


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no chromium on PATH: install it to test the pages")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        no_lookups = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic", no_lookups])


@pytest.fixture
def page(browser):
    """A laptop's window. A script error, or a request to anywhere but a file or this machine, fails the test."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, has_touch=True)
    page.set_default_timeout(60_000)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert not errors
    assert all(url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")) for url in requests)
