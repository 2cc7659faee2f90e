import pytest
from rehearsing import LANXIN, empty_sea

from rlca.decision.policies.policy import load_policy
from rlca.helm.settings import HelmSettings
from rlca.navigation.mission import Mission
from rlca.navigation.route_file import read_route
from rlca.simulation.rig.boat import Rig
from rlca.simulation.rig.rehearsal import Rehearsal
from rlca.simulation.rig.wiring import write_passage


@pytest.fixture
def boat(tmp_path):
    """`boat(...)` has heard its instruments for 4 s, and is in standby."""

    def boat(scenario=None, *, vessel=LANXIN, lacks=(), rig=None, policy="vo", at_end="stop", **settings):
        rig = rig or Rig(scenario or empty_sea(), vessel)
        route, area = write_passage(rig, tmp_path)
        settings = HelmSettings(**{"throttle": "manual", "speed_mps": rig.scenario.own.speed_mps, **settings})
        mission = Mission(None, settings.speed_mps, "" if "area" in lacks else str(area), join=True, at_end=at_end)
        mission = mission if "route" in lacks else mission.along(read_route(route))
        boat = Rehearsal(rig, load_policy(policy), mission, settings, vessel)
        boat.run(4)
        return boat

    return boat
