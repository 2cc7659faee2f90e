"""How reports and the console say things."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from rlca.state import Role
from rlca.units import NAUTICAL_MILE_M

ROLES = {
    # role: (the situation, our duty, what the target does)
    Role.NONE: ("no risk", "", "is no risk"),
    Role.HEAD_ON: ("head-on", "give way", "meets us head-on"),
    Role.CROSSING_GIVE_WAY: ("crossing from starboard", "give way", "crosses from starboard"),
    Role.OVERTAKING: ("overtaking her", "give way", "is being overtaken by us"),
    Role.CROSSING_STAND_ON: ("crossing from port", "stand on", "crosses from port"),
    Role.OVERTAKEN: ("being overtaken", "stand on", "overtakes us"),
    Role.PRIVILEGED: ("she has right of way", "give way", "has right of way"),
    Role.DOUBTFUL: ("in doubt", "keep clear", "closes, with the roles in doubt"),
    Role.STATIONARY: ("stationary", "keep clear", "lies still in our way"),
    Role.UNSEEN_AHEAD: ("not in sight, forward of the beam", "keep clear", "closes unseen, forward of the beam"),
    Role.UNSEEN_ABAFT: ("not in sight, abaft the beam", "keep clear", "closes unseen, abaft the beam"),
}
_DUTY_TOWARDS = {
    "give way": "give way to",
    "keep clear": "keep clear of",
    "stand on": "stand on for",
    "act as the stand-on vessel": "act, as the stand-on vessel, for",
    "watch": "watch",
}


def role_words(role: int) -> str:
    """Such as "crossing from starboard: give way"."""
    return ": ".join(filter(None, ROLES[Role(role)][:2]))


def serving(reason: str) -> tuple[str, str]:
    """A reason as the words before and after its target's name: "give way to ", ": 30° to starboard, Rule 15"."""
    duty, _, rest = reason.partition(", ")
    return (f"{_DUTY_TOWARDS[duty]} ", f": {rest}") if duty in _DUTY_TOWARDS else ("for ", f": {reason}")


def order_words(reason: str, target: str | None) -> str:
    """A reason, with the name of the target that it serves."""
    return target.join(serving(reason)) if target else reason


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def printable(text: str) -> str:
    """`text` without the control characters by which a name could drive a terminal."""
    return "".join(character if character.isprintable() else "\N{REPLACEMENT CHARACTER}" for character in text)


def label(target_id: int, identity: Any, ghost: bool = False) -> str:
    """A target's name, else her MMSI, else her radar or track number."""
    text = f"Target {target_id}"
    if identity is not None:
        if identity.name:
            text = printable(identity.name)
        elif identity.mmsi:
            text = f"MMSI {identity.mmsi:09d}"
        elif identity.radar_id is not None:
            text = printable(f"Radar {identity.radar_id}")
    return f"{text} (ghost)" if ghost and "ghost" not in text.lower() else text


def labels(ghosts: Mapping[int, bool], identities: Mapping[int, Any]) -> dict[int, str]:
    """The label of each target in `ghosts`, which says whether she is one. Namesakes get their MMSIs or numbers."""
    found = {key: label(key, identities.get(key), ghost) for key, ghost in ghosts.items()}
    for by_mmsi in (True, False):
        uses = Counter(found.values())
        for key in [key for key, text in found.items() if uses[text] > 1]:
            if not by_mmsi:
                found[key] += f" #{key}"
            elif (identity := identities.get(key)) and identity.name and identity.mmsi:
                found[key] += f" {identity.mmsi:09d}"
    return found


def intent(decision: Any) -> str:
    """A decision's reason. Where the guard overruled the policy, pages say so with a tag."""
    return printable(decision.reason.removeprefix("guard: ") if decision.guarded else decision.reason)


def distance(metres: float) -> str:
    """Metres within a mile, nautical miles beyond."""
    if not math.isfinite(metres):
        return "–"
    return f"{metres:.0f} m" if metres < NAUTICAL_MILE_M else f"{metres / NAUTICAL_MILE_M:.2f} NM"


def duration(seconds: float) -> str:
    """mm:ss, with hours in front where there are any."""
    hours, rest = divmod(round(max(seconds, 0)), 3600)
    return f"{f'{hours}:' if hours else ''}{rest // 60:02d}:{rest % 60:02d}"


def clock(time_s: float, utc: bool) -> str:
    """The time of day for POSIX times, else the time since the start."""
    if not math.isfinite(time_s):
        return "–"
    return f"{datetime.fromtimestamp(round(time_s), UTC):%H:%M:%S}" if utc else duration(time_s)


def fault_words(*faults: str) -> str:
    """The scorer's faults, such as `too_close` and `17c_no_port_turn`, in words: "too close, Rule 17(c) broken"."""
    words = [fault.replace("_", " ") for fault in faults if not fault[0].isdigit()]
    return ", ".join(words + [f"{broken} broken" for broken in [rule_words(*faults)] if broken])


def rule_words(*duties: str) -> str:
    """The rules behind the scorer's duties: "Rules 8, 14 and 16"."""
    found = sorted({(int(number), letter) for number, letter in re.findall(r"(\d+)([a-z]?)_", " ".join(duties))})
    rules = [f"{number}({letter})" if letter else str(number) for number, letter in found]
    return f"Rules {', '.join(rules[:-1])} and {rules[-1]}" if rules[1:] else f"Rule {rules[0]}" if rules else ""


def table(rows: Sequence[Sequence[str]], aligns: str) -> str:
    """Columns for a terminal, each aligned by its character of `aligns`: < or >."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map("{:{}{}}".format, row, aligns, widths)).rstrip() for row in rows)


def cell(text: str) -> str:
    """`text` for a CSV file: a spreadsheet would run one that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
