"""What a node must know when it comes back from a crash, kept in a small file."""

import logging
from pathlib import Path
from typing import Literal

from pydantic import Field

from rlca import documents
from rlca.documents import Document
from rlca.errors import InputError
from rlca.helm.modes import Mode
from rlca.navigation.progress import Bookmark


class HelmMemory(Document):
    """The helm's last mode. `launch` tells a respawn from a new start of the whole graph."""

    format: Literal[1] = 1
    launch: str
    mode: Mode
    shut_down: bool = False


class DecisionMemory(Document):
    """The route and the policy as last swapped, and the waypoint being steered for."""

    format: Literal[1] = 1
    launch: str
    route: str
    policy: str
    waypoint: int = Field(default=0, ge=0)


class MissionMemory(Document):
    """Where a mission was left. It outlives its `launch`, for `rlca helm resume`."""

    format: Literal[1] = 1
    launch: str
    bookmark: Bookmark


def remember(path: Path, memory: Document) -> None:
    """Replace the file in one step. A full disk must not stop the helm, so a failure is only logged."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".new")
        draft.write_text(memory.model_dump_json())
        draft.replace(path)
    except OSError as error:
        logging.getLogger(__name__).error("%s: %s", path, error.strerror)


def after_start(path: Path, launch: str) -> tuple[str, bool]:
    """The fault to start in, or "", and whether this is the first start of the launch.

    Gear may hold its last order, so a helm that was sending when it died comes back sending the safe one.
    """
    if not path.exists():
        return "", True
    try:
        memory = documents.load(HelmMemory, path)
    except InputError:
        return "restarted, and the record of the last mode is unreadable", False
    respawned = memory.launch == launch
    if memory.mode is not Mode.STANDBY and (respawned or not memory.shut_down):
        return f"the rudder node restarted in {memory.mode} mode", False
    return "", not respawned


def recall_decision(path: Path, launch: str) -> DecisionMemory | None:
    """What the decision node of this same launch left, if it is readable."""
    try:
        memory = documents.load(DecisionMemory, path)
    except InputError:
        return None
    return memory if memory.launch == launch else None


def recall_mission(path: Path) -> MissionMemory | None:
    try:
        return documents.load(MissionMemory, path)
    except InputError:
        return None
