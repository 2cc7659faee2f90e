"""The console of a real boat graph, in a browser, while its nodes are killed one by one."""

import contextlib
import re
import socket
import threading
import time

import pytest
import yaml
from ros_fixtures import DEADLINE_S

from rlca.simulation.rig.boat import Rig
from rlca.simulation.rig.wiring import Wiring
from rlca.simulation.scenario import Scenario
from rlca.vessel.description import load_vessel

OPEN_SEA = Scenario(
    own={"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 3}, route=[{"east_m": 0, "north_m": 9000}]
)
NODES = ("fusion", "risk", "decision", "recorder", "helm", "console")


def free_udp():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return f"udp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def boat(start_graph, tmp_path):
    """The graph and its console's address. Its helm is patient, so that a busy machine brings no fault of its own."""
    limits = {f"{name}_timeout_s": 10 for name in ("heading", "rudder", "order")} | {"fix_timeout_s": 4}
    limits |= {"least_rate_hz": 0, "least_heading_rate_hz": 0, "rudder_patience_s": 10}
    (tmp_path / "limits.yaml").write_text(yaml.safe_dump({"helm": {"ros__parameters": limits}}))
    with contextlib.closing(
        Wiring(Rig(OPEN_SEA, load_vessel("lanxin")), tmp_path, free_udp(), free_udp(), "")
    ) as wiring:
        arguments = {"vessel": "lanxin", "policy": "vo", "out": tmp_path, "params_file": tmp_path / "limits.yaml"}
        port = free_udp().rpartition(":")[2]
        graph = start_graph(
            "boat", **wiring.boat_arguments() | arguments, engage="true", console="true", console_port=port
        )
        ending = threading.Event()
        rig = threading.Thread(target=wiring.run, args=(lambda: True, ending))
        rig.start()
        try:
            deadline = time.monotonic() + DEADLINE_S
            while not (address := re.search(r"Console at (\S+)", graph.output)):
                assert time.monotonic() < deadline and graph.poll() is None, graph.output
                time.sleep(0.2)
            yield graph, address[1]
        finally:
            ending.set()
            rig.join()


def test_the_first_alarm_names_the_node_that_was_killed_and_stays_until_acknowledged(boat, page):
    graph, address = boat
    page.set_default_timeout(1000 * DEADLINE_S)
    page.goto(address)
    all_well = "names => live.age(live.state.picture) < 2 && names.every(name => live.state.nodes[name])"
    page.wait_for_selector("#mode:has-text('engaged')")
    page.wait_for_function("() => live.waters.outline.length && live.waters.route.length")
    for name in NODES:
        page.wait_for_function(all_well, arg=NODES)
        page.evaluate("live.alarms.acknowledge([...live.alarms.known.keys()])")
        graph.nodes()[name].kill()
        page.wait_for_selector(f"#alarms .new:has-text('the {name} node stopped (ended)')")
        assert f"the {name} node stopped" in page.locator("#alarms .new").first.inner_text()
