"""Finding, reading and saving scenarios: our YAML, DNV's JSON, and the built-in names."""

import os
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from rlca import documents, packed, resources
from rlca.errors import InputError
from rlca.navigation.chart_file import is_geojson
from rlca.navigation.geojson_text import GeoJson
from rlca.simulation.formats import dnv
from rlca.simulation.formats.dnv_schema import is_situation
from rlca.simulation.generators.suites import SUITES
from rlca.simulation.scenario import Scenario
from rlca.simulation.waters import water_of

_CLASSIC = ("head_on", "crossing_give_way", "crossing_stand_on", "overtaking", "overtaken")
_SUFFIXES = (".yaml", ".yml", ".json")


def load_scenario(name_or_file: str | Path) -> Scenario:
    """A file, a built-in scenario such as `head_on`, or one of a built-in suite such as `imazu_07`."""
    suite = str(name_or_file).rpartition("_")[0]
    for scenario in SUITES[suite]() if suite in SUITES else ():
        if scenario.name == str(name_or_file):
            return scenario
    if str(name_or_file) in SUITES:
        raise InputError(f"{name_or_file}: is a suite; name one of its scenarios, such as {name_or_file}_01")
    path = resources.find("scenario", name_or_file)
    content = documents.without_nulls(documents.read(path))
    if is_situation(content):
        content = documents.without_nulls(dnv.convert(content, path))
    scenario = _with_water(documents.validate(Scenario, _numbered(content), path), path)
    return scenario if scenario.name else scenario.model_copy(update={"name": packed.name(path).stem})


def _with_water(scenario: Scenario, path: Path) -> Scenario:
    """GeoJSON files are taken in, and S-57 is named from anywhere. It is read later, for the vessel that sails."""
    found: dict[str, Any] = {}
    for key in "area", "chart":
        if isinstance(name := getattr(scenario, key), str):
            file = (path.parent / Path(name).expanduser()).resolve()
            if not file.exists():
                raise InputError(f"{path}: {key}: no such file or folder: {file}")
            found[key] = GeoJson.of(file) if key == "area" or is_geojson(file) else str(file)
    scenario = scenario.model_copy(update=found) if found else scenario
    try:
        if not isinstance(scenario.chart, str) and (water := water_of(scenario)):
            water.check_waypoints(np.array([(corner.east_m, corner.north_m) for corner in scenario.route]))
            if objection := water.objection(scenario.own.east_m, scenario.own.north_m):
                raise InputError(f"own: the boat starts {objection}")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return scenario


def list_suite(name_or_path: str | Path) -> dict[str, str]:
    """What to give `load_scenario` for each scenario of a built-in suite, a folder or one file, by its stem."""
    name, path = str(name_or_path), Path(name_or_path).expanduser()
    if name == "classic":
        return {member: member for member in _CLASSIC}
    if name in SUITES and not path.is_dir():
        return {scenario.name: scenario.name for scenario in SUITES[name]()}
    if not path.is_dir():
        if not path.exists() and name not in resources.built_in("scenario") and name.rpartition("_")[0] not in SUITES:
            known = ", ".join(["classic", *SUITES, *resources.built_in("scenario")])
            raise InputError(f"{name}: no such file or folder, and no built-in suite or scenario ({known})")
        return {packed.name(path).stem: name}
    files: dict[str, str] = {}
    for file in sorted(path.iterdir()):
        held = [] if file.name.startswith(".") else packed.names(file)
        is_scenario = len(held) == 1 and held[0].suffix.lower() in _SUFFIXES
        if is_scenario and files.setdefault(held[0].stem, str(file)) != str(file):
            raise InputError(f"{file}: has the same stem as {files[held[0].stem]}")
    if not files:
        raise InputError(f"{path}: holds no scenario files ({', '.join(_SUFFIXES)})")
    return files


def load_suite(name_or_path: str | Path) -> list[Scenario]:
    """Every scenario of a built-in suite, a folder or one file, each named by its file's stem."""
    return [load_scenario(where).model_copy(update={"name": stem}) for stem, where in list_suite(name_or_path).items()]


def scenario_text(scenario: Scenario, folder: Path | None = None) -> str:
    """The YAML that loads as `scenario`, from a file in `folder`. It holds any GeoJSON, and names any S-57 cells."""
    content = {"format": scenario.format} | scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    if folder and isinstance(content.get("chart"), str):
        content["chart"] = os.path.relpath(str(content["chart"]), folder)
    return yaml.dump(content, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None, width=120)


def save_scenario(scenario: Scenario, path: Path) -> None:
    """Write a scenario file."""
    path.write_text(scenario_text(scenario, path.parent.resolve()), encoding="utf-8")


def _numbered(content: Any) -> Any:
    """Give a free number to each target whose id is missing, 0 or a word. A word becomes her name."""
    targets = content.get(_spelling(content, "targets")) if isinstance(content, dict) else None
    if not isinstance(targets, list) or not all(isinstance(target, dict) for target in targets):
        return content
    labels = [str(target.get(_spelling(target, "id"), 0)) for target in targets]
    taken = set(labels)
    free = (number for number in count(1) if str(number) not in taken)
    for target, label in zip(targets, labels, strict=True):
        if label[:1].isalpha():
            target.setdefault(_spelling(target, "name"), label)
        if label[:1].isalpha() or label == "0":
            target[_spelling(target, "id")] = next(free)
    return content


def _spelling(fields: dict[Any, Any], name: str) -> Any:
    return name if name in fields else next((key for key in fields if documents.bare(str(key)) == name), name)
