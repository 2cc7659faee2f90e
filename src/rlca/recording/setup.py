"""A node's Setup message as plain values: all that it takes to build its stage again."""

import json
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from rlca import defaults
from rlca.decision.policies.planner_file import split_name
from rlca.navigation.chart import STORED_SUFFIX
from rlca.navigation.chart_file import stored_chart
from rlca.navigation.mission import Mission

_SUFFIXES = {"model": ".onnx", "vessel": ".yaml", "area": ".geojson", "chart": STORED_SUFFIX}


def stamp_s(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


@dataclass(frozen=True)
class Setup:
    """A node's settings and files from one tick on. The files last as long as this does."""

    node: str
    version: str
    time_s: float
    tick: int
    settings: dict[str, Any]
    names: dict[str, str]
    """Each file's own name, by kind."""
    contents: dict[str, bytes]

    @classmethod
    def of(cls, message: Any) -> Self:
        """From a Setup message, live or recorded."""
        names = {file.kind: file.name for file in message.files}
        contents = {file.kind: bytes(file.content) for file in message.files}
        settings = json.loads(message.settings)
        return cls(message.node, message.version, stamp_s(message), message.tick, settings, names, contents)

    @cached_property
    def _folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="rlca-")

    def has_begun(self, time_s: float, tick: int) -> bool:
        """Whether it holds for this picture. Clocks can jump and ticks can restart, so neither tells alone."""
        return abs(self.time_s - time_s) < 1e-6 or (self.time_s < time_s and self.tick <= tick)

    def file(self, kind: str) -> Path | None:
        """The model, vessel, area or chart file, written out under a name of ours."""
        if kind not in self.contents:
            return None
        path = Path(self._folder.name, f"recorded{_SUFFIXES[kind]}")
        if not path.exists():
            path.write_bytes(self.contents[kind])
        return path

    @property
    def planner(self) -> str:
        """The name of the planner of one's own that steered, if one did."""
        name = str(self.settings["policy"])
        return name if split_name(name) and "model" not in self.contents else ""

    @property
    def policy(self) -> str:
        """The decision node's model file, or the name of a policy that has none. Never code: a bag is only data."""
        return defaults.POLICY if self.planner else str(self.file("model") or self.settings["policy"])

    @property
    def vessel(self) -> str:
        return str(self.file("vessel"))

    @property
    def legs_json(self) -> str:
        """Before missions, a route had plain legs and ended with a stop."""
        return str(self.settings.get("legs", "{}"))

    def mission(self) -> Mission:
        """The decision node's route, area and chart."""
        route_deg = np.array(self.settings["route_deg"], float).reshape(-1, 2)
        chart = stored_chart(self.contents["chart"]) if "chart" in self.contents else None
        mission = Mission(route_deg, self.settings["cruise_mps"], str(self.file("area") or ""), chart=chart)
        return mission.with_legs(self.legs_json)
