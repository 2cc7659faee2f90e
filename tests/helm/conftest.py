import pytest
from rehearsing import LANXIN, empty_sea

from rlca.decision.policy import load_policy
from rlca.helm.planner import Orders, Planner
from rlca.helm.settings import HelmSettings
from rlca.rig.boat import Rig
from rlca.rig.rehearsal import Rehearsal
from rlca.rig.wiring import write_passage
from rlca.sensing.routes import load_route


@pytest.fixture
def boat(tmp_path):
    """`boat(...)` has heard its instruments for 4 s, and is in standby."""

    def boat(scenario=None, *, vessel=LANXIN, lacks=(), rig=None, policy="vo", **settings):
        rig = rig or Rig(scenario or empty_sea(), vessel)
        route, area = write_passage(rig, tmp_path)
        settings = HelmSettings(**{"throttle": "manual", "speed_mps": rig.scenario.own.speed_mps, **settings})
        route_deg, area = None if "route" in lacks else load_route(route), "" if "area" in lacks else str(area)
        orders = Orders(
            load_policy(policy), vessel, settings.speed_mps, route_deg, area, throttle=settings.throttle_link
        )
        boat = Rehearsal(rig, Planner(orders.checked()), settings, vessel)
        boat.run(4)
        return boat

    return boat
