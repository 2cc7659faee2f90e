import pytest
from rehearsing import LANXIN, empty_sea

from rlca.decision.policies.policy import load_policy
from rlca.helm.settings import HelmSettings
from rlca.navigation.mission import Mission
from rlca.navigation.route_file import load_route
from rlca.simulation.rig.boat import Rig
from rlca.simulation.rig.rehearsal import Rehearsal
from rlca.simulation.rig.wiring import write_passage


@pytest.fixture
def boat(tmp_path):
    """`boat(...)` has heard its instruments for 4 s, and is in standby."""

    def boat(scenario=None, *, vessel=LANXIN, lacks=(), rig=None, policy="vo", **settings):
        rig = rig or Rig(scenario or empty_sea(), vessel)
        route, area = write_passage(rig, tmp_path)
        settings = HelmSettings(**{"throttle": "manual", "speed_mps": rig.scenario.own.speed_mps, **settings})
        route_deg, area = None if "route" in lacks else load_route(route), "" if "area" in lacks else str(area)
        boat = Rehearsal(
            rig, load_policy(policy), Mission(route_deg, settings.speed_mps, area, join=True), settings, vessel
        )
        boat.run(4)
        return boat

    return boat
