"""`rlca helm`: the operator's commands to a running boat graph. A refusal ends with status 2 and its reasons."""

import argparse
import itertools
import math
import re
import time
from pathlib import Path
from typing import Any

from rlca.cli.options import within
from rlca.errors import InputError
from rlca.units import compass_from_yaw


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--namespace", default="boat", help="of the boat graph (default: %(default)s)")
    common.add_argument("--timeout", type=within(float, 0.1, 600), default=10.0, metavar="S", help="for an answer")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=[common])

    command("status", "show the mode, the order, and why engaging would be refused")
    command("engage", "follow the route")
    command("hold", "hold station here, and keep clear of traffic")
    command("home", "go back to where the boat was first engaged, or to the mission's home, and hold there")
    command("resume", "go on with the mission from where it was left, also after a restart")
    command("standby", "send nothing to the gear")
    command("stop", "keep sending speed zero, and rudder amidships or the present heading")
    trial = command("trial", "run a commissioning trial")
    trial.add_argument("name", help="sweep (at the dock), zigzag, turn, or steps (for a boat with an autopilot)")
    trial.add_argument("--rudder", dest="rudder_deg", type=within(float, 0, 60), default=0.0, metavar="DEGREES")
    command("route", "swap the route").add_argument("name", metavar="FILE")
    command("policy", "swap the policy").add_argument("name", metavar="NAME_OR_FILE")
    beat = commands.add_parser("heartbeat", help="on the chase boat: keep the boat going; Ctrl-C stops it")
    beat.add_argument("url", help="a link to where the boat's heartbeat:= listens")


def run(args: argparse.Namespace) -> None:
    if args.command == "heartbeat":
        return _beat(args.url)
    if not re.fullmatch(r"/?([A-Za-z]\w*(/[A-Za-z]\w*)*)?", args.namespace, re.ASCII):
        raise InputError(f"{args.namespace}: not a ROS namespace")
    try:
        from rlca_ros.helm_client import connect
    except ImportError as error:
        raise InputError("helm: needs ROS 2 and this workspace: use ./run rlca helm") from error
    fields = {key: getattr(args, key) for key in ("name", "rudder_deg") if key in args}
    if args.command in ("route", "policy") and Path(re.split(r"#|(?<=\.py):", args.name)[0]).is_file():
        fields["name"] = str(Path(args.name).absolute())  # The node has a working folder of its own.
    with connect(args.namespace, args.timeout) as client:
        if args.command == "status":
            return _show(*client.status())
        done, answer = client.command(args.command, **fields)
    if not done:
        raise InputError(f"{args.command} refused: {answer}")
    print(answer)


def _show(status: Any, decision: Any) -> None:
    print(f"{'ALARM, ' if status.alarm else ''}{status.mode}: {status.reason}")
    if math.isfinite(status.speed_order_mps):
        verb = "would order" if status.mode == status.STANDBY else "ordering"
        print(f"{verb}: {_steering(status)}speed {status.speed_order_mps:.1f} m/s")
    if decision:
        from rlca.navigation.progress import to_progress

        print(f"decision: {decision.reason}\nmission: {to_progress(decision.progress).in_words()}")
    if status.mode not in (status.ENGAGED, status.HOLDING):
        print("\n".join(f"cannot engage: {refusal}" for refusal in status.refusals) or "ready to engage")


def _steering(status: Any) -> str:
    if math.isfinite(status.yaw_order_rad):
        return f"heading {round(compass_from_yaw(status.yaw_order_rad)) % 360:03d}°, "
    if not math.isfinite(status.rudder_order_rad):
        return ""
    degrees = round(math.degrees(status.rudder_order_rad), 1)
    return (
        f"rudder {abs(degrees):.1f}° to {'port' if degrees < 0 else 'starboard'}, " if degrees else "rudder amidships, "
    )


def _beat(url: str) -> None:
    from rlca.helm.heartbeat import PERIOD_S, hbt
    from rlca.sensing.nmea.links import Link

    with Link(url, sending=True) as link:
        print("Sending heartbeats. Ctrl-C stops the boat.", flush=True)
        try:
            for number in itertools.count():
                link.write(f"{hbt(number)}\r\n".encode())
                time.sleep(PERIOD_S)
        except KeyboardInterrupt:
            for number in range(5):
                link.write(f"{hbt(number, stop=True)}\r\n".encode())
                time.sleep(PERIOD_S / 5)
