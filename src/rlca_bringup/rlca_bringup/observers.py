"""The nodes that only watch a graph: the recorder and the console."""

from pydantic import Field

from rlca_bringup.graph import Arguments, Member
from rlca_ros import parameters

RECORD = "whether to record a bag, as OUT/bag"


class ConsoleArguments(Arguments):
    console: bool = Field(False, description="whether to serve the live console on 127.0.0.1")


def recorder(*, respawn: bool = False) -> Member:
    return Member("recorder", parameters.RecorderParameters, when="record", respawn=respawn)


def console(*, respawn: bool = False) -> Member:
    return Member("console", parameters.ConsoleParameters, ("console_port",), when="console", respawn=respawn)
