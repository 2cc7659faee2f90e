"""From the `steering` argument to a link."""

import importlib.util

from rlca.errors import InputError
from rlca.helm.gear.apb import ApbGear
from rlca.helm.gear.htc import HtcGear
from rlca.helm.gear.link import Gear, Takes
from rlca.helm.gear.wire import Connect
from rlca.helm.settings import HTC, MAVLINK, PROTOCOLS, PYPILOT, TOPIC_LINKS, split_steering
from rlca.sensing.nmea.links import Link, parse_url, split_urls
from rlca.vessel.description import Vessel


def check_steering(steering: str, nmea: str, vessel: Vessel | None = None) -> None:
    """Refuse a link that could never work."""
    listened, (protocol, url) = list(map(parse_url, split_urls(nmea))), split_steering(steering)
    if steering and not url.startswith("file:") and any(link.scheme == "file" for link in listened):
        raise InputError(f"{steering}: a played log must not steer a boat: leave steering out, or make it a file")
    if not steering:
        return
    if steering not in TOPIC_LINKS and "+" in url.partition(":")[0]:
        known = [*(f"{name}+URL" for name in PROTOCOLS), *TOPIC_LINKS]
        raise InputError(f"{steering}: no such steering link ({', '.join(known)})")
    takes_rudder = TOPIC_LINKS[steering] is Takes.RUDDER if steering in TOPIC_LINKS else protocol == HTC
    if vessel and vessel.autopilot and takes_rudder:
        raise InputError(
            f"{steering}: this link orders a rudder angle, and {vessel.name} has an autopilot in place of a rudder:"
            " use apb+URL, pypilot+URL, mavlink+URL, ros+heading or ros+turn_rate"
        )
    if steering in TOPIC_LINKS:
        return
    address = parse_url(url)
    if protocol == MAVLINK:
        if importlib.util.find_spec("pymavlink") is None:
            raise InputError(f"{steering}: needs pymavlink: pip install '.[mavlink]' in RLCA's folder")
        if address in listened:
            raise InputError(f"{steering}: MAVLink and NMEA cannot share a link")
    elif address.scheme == "udp" and address in listened:
        raise InputError(f"{steering}: that is where nmea listens, so the orders would come straight back")
    elif address.scheme == "serial" and any(other.place == address.place and other != address for other in listened):
        raise InputError(f"{steering}: nmea has the same port at another baud rate")


def check_simulated(steering: str) -> None:
    """The watchdog stops with /clock, so simulated time must never reach real gear."""
    if steering and steering not in TOPIC_LINKS:
        raise InputError(f"use_sim_time: {steering} may steer a real boat, so it needs the real clock: use a ros link")


def open_gear(steering: str, nmea: str) -> Gear:
    """The gear behind a URL. Opening it sends nothing."""
    if not steering:
        return Gear()
    protocol, url = split_steering(steering)
    sending = protocol != MAVLINK or not url.lower().startswith("udp:")  # ArduPilot sends to a port that listens.
    listen = parse_url(url) not in map(parse_url, split_urls(nmea))
    return make_gear(protocol, lambda receive: Link(url, receive, sending=sending), listen=listen)


def make_gear(protocol: str, connect: Connect, *, listen: bool = True) -> Gear:
    """The gear that speaks a protocol, over any wire."""
    if protocol == MAVLINK:
        from rlca.helm.gear.mavlink import MavlinkGear

        return MavlinkGear(connect)
    if protocol == HTC:
        return HtcGear(connect, listen=listen)
    return ApbGear(connect, listen=listen, over_ground=protocol == PYPILOT)
