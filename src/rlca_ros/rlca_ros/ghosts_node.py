"""The ghosts node: lays a scenario's ships over the live traffic, from where the boat is when first engaged."""

from typing import Any

from rlca.helm.settings import GHOST_LINK
from rlca.sensing.frame import LocalFrame
from rlca.simulation.ghosts import Ghosts
from rlca.simulation.scenarios import load_scenario
from rlca.state import OWN
from rlca.vessel.description import load_vessel
from rlca_interfaces.msg import HelmStatus, OwnShip, Sentences
from rlca_ros import topics
from rlca_ros.convert import to_record
from rlca_ros.parameters import GhostsParameters
from rlca_ros.stage import Stage


class GhostsNode(Stage[GhostsParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("ghosts", GhostsParameters, **options)
        settings = self.settings
        self._ghosts = Ghosts(load_scenario(settings.ghosts), load_vessel(settings.vessel), settings.speed_mps)
        self._engaged = False
        self._instruments = self.publisher(topics.INSTRUMENTS)
        self.listen(topics.HELM_STATUS, self._see_status)
        self.listen(topics.OWN_SHIP, self._see_own)
        self.create_clock_timer(1.0, self._report)

    def _see_status(self, status: HelmStatus) -> None:
        self._engaged = status.mode in (HelmStatus.ENGAGED, HelmStatus.HOLDING)

    def _see_own(self, own: OwnShip) -> None:
        if self._engaged and not self._ghosts.laid:
            self._ghosts.lay(LocalFrame(own.origin.lat_deg, own.origin.lon_deg), to_record(OWN, own.state))
            self.get_logger().warning(f"GHOST ships of {self.settings.ghosts} are now among the traffic")

    def _report(self) -> None:
        now_s = self.now_s()
        if lines := self._ghosts.lines(now_s):
            links, times_s = [GHOST_LINK] * len(lines), [now_s] * len(lines)
            self.send(self._instruments, Sentences(time_s=now_s, lines=lines, links=links, times_s=times_s), now_s)
