"""A graph as plain data, and the plan of processes that it gives for a set of arguments."""

import importlib
import json
import pkgutil
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic.fields import FieldInfo

from rlca import documents
from rlca.documents import Document
from rlca.errors import InputError
from rlca_bringup import graphs
from rlca_ros.dds import loopback_environment
from rlca_ros.parameters import Parameters


class Arguments(Document):
    """The arguments that are no node's parameter. A graph subclasses this to add its own."""

    namespace: str = Field("", pattern=r"^/?([A-Za-z]\w*(/[A-Za-z]\w*)*)?$", description="of every node and topic")
    params_file: str = Field("", description="a ROS parameter file; arguments win over it")
    run_id: str = Field("", description="give one to add nodes by hand; empty: a new one")
    dds: Literal["loopback", "system"] = Field(
        "loopback", description="loopback: DDS listens on this machine only; system: as the environment says"
    )


@dataclass(frozen=True)
class Member:
    """A node of `rlca_ros` in a graph."""

    name: str
    parameters: type[Parameters]
    arguments: tuple[str, ...] = ()
    """Those of its parameters that are arguments of the graph."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """This graph's own defaults for its parameters."""
    when: str = ""
    """A switch among the graph's arguments that must be on."""
    respawn: bool = False
    """Whether to start it again when it dies. Otherwise its end is the graph's end."""
    respawn_delay_s: float = 0.2


@dataclass
class Plan:
    """What to start."""

    arguments: Any
    members: dict[str, Member]
    settings: dict[str, dict[str, Any]]
    """Each node's parameters."""
    held: list[object] = field(default_factory=list)
    """What `Graph.prepare` wants kept for as long as the graph runs, such as a lock."""

    @property
    def environment(self) -> dict[str, str]:
        """What every node's process gets, over the launcher's own."""
        return loopback_environment() if self.arguments.dds == "loopback" else {}

    def ros_arguments(self, name: str) -> list[str]:
        """One node's command line."""
        words = ["--ros-args", "-r", f"__ns:=/{self.arguments.namespace.lstrip('/')}"]
        for key, value in self.settings[name].items():
            words += ["-p", f"{key}:={json.dumps(value, ensure_ascii=False)}"]
        return words


@dataclass(frozen=True)
class Graph:
    name: str
    """Also its default namespace, which keeps a simulation's topics and services apart from a boat's."""
    summary: str
    members: tuple[Member, ...]
    arguments: type[Arguments] = Arguments
    lock_step: bool = False
    """Whether the nodes run on /clock and wait for each other at the start."""
    one_process: bool = False
    """Whether `./run` holds all nodes in its own process, which starts and runs faster."""
    prepare: Callable[[Plan], None] | None = None
    """Runs once in the launcher before any node starts. It may change the plan, or raise InputError."""

    def declared(self) -> dict[str, tuple[str | None, str]]:
        """Each argument's default as it would be typed (None if it is required) and its description."""
        declared: dict[str, tuple[str | None, str]] = {}
        for member in self.members:
            for name in member.arguments:
                declared.setdefault(name, _declaration(member.parameters.model_fields[name], member.values.get(name)))
        for name, info in self.arguments.model_fields.items():
            declared[name] = _declaration(info, self.name if name == "namespace" else None)
        return declared

    def plan(self, given: Mapping[str, str]) -> Plan:
        """Check the arguments as typed, and settle every node's parameters."""
        declared = self.declared()
        for name in given.keys() - declared.keys():
            raise InputError(f"{name}: no such argument of {self.name} ({', '.join(declared)})")
        own = {name: value for name, value in given.items() if name in self.arguments.model_fields}
        arguments = documents.validate(self.arguments, {"namespace": self.name} | own, self.name)
        members = {member.name: member for member in self.members if not member.when or getattr(arguments, member.when)}
        filed = self._read_parameters(arguments)
        run_id = arguments.run_id or secrets.token_hex(6)
        plan = Plan(arguments, members, {})
        for name, member in members.items():
            values = {**member.values, **filed[name], **{key: given[key] for key in member.arguments if key in given}}
            values |= {"run_id": run_id, "peers": ",".join(members) if self.lock_step else ""}
            source = f"{self.name} with {arguments.params_file}" if filed[name] else self.name
            settings = documents.validate(member.parameters, values, source)
            plan.settings[name] = settings.model_dump(mode="json") | {"use_sim_time": self.lock_step}
        if self.prepare:
            self.prepare(plan)
        return plan

    def _read_parameters(self, arguments: Arguments) -> dict[str, dict[str, Any]]:
        """What `params_file` sets, by node. ROS would ignore a misspelt name, and the default would hold unnoticed."""
        filed: dict[str, dict[str, Any]] = {member.name: {} for member in self.members}
        if not arguments.params_file:
            return filed
        path = Path(arguments.params_file).expanduser()
        prefix = f"/{arguments.namespace}/".replace("//", "/")
        is_used = False
        for pattern, values in _sections(documents.read(path), "", path):
            named = self._named(pattern, prefix)
            if not named and not self._is_for_another_graph(pattern, prefix):
                raise InputError(f"{path}: {pattern[1:]!r} names no node of {prefix} ({', '.join(filed)})")
            is_used |= bool(named)
            for key, value in values.items():
                takers = [member for member in named if key in member.parameters.model_fields]
                # A file that several graphs share may give all nodes what only another graph's take.
                is_known = key == "use_sim_time" or (pattern == "/**" and key in _all_parameter_names())
                if named and not takers and not is_known:
                    raise InputError(f"{path}: {pattern}: {key}: no such parameter")
                for member in takers:
                    filed[member.name][key] = value
        if not is_used:
            raise InputError(f"{path}: names no node of {prefix} ({', '.join(filed)})")
        return filed

    def _named(self, pattern: str, prefix: str) -> list[Member]:
        """As in ROS, /** stands for any namespaces, or none. Here a bare node name will do too."""
        patterns = (pattern, pattern.replace("/**/", "/"), prefix + pattern[1:])
        return [each for each in self.members if any(fnmatch(prefix + each.name, one) for one in patterns)]

    def _is_for_another_graph(self, pattern: str, prefix: str) -> bool:
        """One file may serve the boat and the simulator."""
        names = (module.name for module in pkgutil.iter_modules(graphs.__path__) if module.name != self.name)
        others = (importlib.import_module(f"{graphs.__name__}.{name}").GRAPH for name in names)
        return any(other._named(pattern, each) for other in others for each in (prefix, f"/{other.name}/"))


def _all_parameter_names(model: type[Parameters] = Parameters) -> set[str]:
    return set(model.model_fields).union(*map(_all_parameter_names, model.__subclasses__()))


def _sections(content: Any, pattern: str, path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each `ros__parameters` mapping of a parameter file, with the node names that it is for."""
    if not isinstance(content, dict):
        raise InputError(f"{path}: {pattern or 'top level'}: expected a node's name, then ros__parameters")
    sections = []
    for key, value in content.items():
        if key == "ros__parameters" and pattern and isinstance(value, dict):
            sections.append((pattern, value))
        else:
            sections += _sections(value, f"{pattern}/{str(key).strip('/')}", path)
    return sections


def _declaration(info: FieldInfo, default: object = None) -> tuple[str | None, str]:
    if default is None and not info.is_required():
        default = info.default
    typed = json.dumps(default) if isinstance(default, bool) else str(default)
    return None if default is None else typed, info.description or ""
