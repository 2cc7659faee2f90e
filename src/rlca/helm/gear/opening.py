"""From the `steering` argument to a link."""

import importlib.util

from rlca.errors import InputError
from rlca.helm.gear.link import Gear
from rlca.helm.settings import MAVLINK_PREFIX, ROS
from rlca.sensing.nmea.links import Link, parse_url, split_urls
from rlca.vessel.description import Vessel


def check_steering(steering: str, nmea: str) -> None:
    """Refuse a link that could never work."""
    listened = list(map(parse_url, split_urls(nmea)))
    if steering and not steering.startswith("file:") and any(link.scheme == "file" for link in listened):
        raise InputError(f"{steering}: a played log must not steer a boat: leave steering out, or make it a file")
    if steering in ("", ROS):
        return
    address = parse_url(steering.removeprefix(MAVLINK_PREFIX))
    if steering.startswith(MAVLINK_PREFIX):
        if importlib.util.find_spec("pymavlink") is None:
            raise InputError(f"{steering}: needs pymavlink: pip install '.[mavlink]' in RLCA's folder")
        if address in listened:
            raise InputError(f"{steering}: MAVLink and NMEA cannot share a link")
    elif address.scheme == "udp" and address in listened:
        raise InputError(f"{steering}: that is where nmea listens, so the orders would come straight back")
    elif address.scheme == "serial" and any(other.place == address.place and other != address for other in listened):
        raise InputError(f"{steering}: nmea has the same port at another baud rate")


def open_gear(steering: str, nmea: str, vessel: Vessel | None) -> Gear:
    """The gear behind a URL. Opening it sends nothing."""
    if not steering.startswith(MAVLINK_PREFIX):
        from rlca.helm.gear.htc import HtcGear

        return (
            HtcGear(steering, listen=parse_url(steering) not in map(parse_url, split_urls(nmea)))
            if steering
            else Gear()
        )
    from rlca.helm.gear.mavlink import MavlinkGear

    url = steering.removeprefix(MAVLINK_PREFIX)
    sending = not url.lower().startswith("udp:")
    return MavlinkGear(lambda receive: Link(url, receive, sending=sending), vessel) if vessel else Gear()
