"""Opening a chart of any kind, and keeping what is slow to derive from S-57 on disk."""

import contextlib
import hashlib
import os
import tempfile
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import platformdirs

from rlca import packed
from rlca.errors import InputError
from rlca.navigation import chart as chart_module
from rlca.navigation import s57, s57_files
from rlca.navigation.chart import STORED_SUFFIX, Chart
from rlca.navigation.chart_geojson import read_chart
from rlca.navigation.geojson import GeoJson
from rlca.navigation.s57_files import File
from rlca.vessel.description import SAFETY_DEPTH_M, Vessel

_CACHED_CHARTS = 32
_DIGEST_BYTES = 32
_MOST_STORED_BYTES = 2**30

_read_geojson = lru_cache(maxsize=256)(read_chart)


def load_chart(source: str | Path | GeoJson, vessel: Vessel | None = None) -> Chart:
    """The chart in a GeoJSON file, an S-57 cell, or a folder or zip of cells, for a vessel's depth and height.

    Asking again for the same gives the same object.
    """
    if isinstance(source, GeoJson):
        return _read_geojson(source)
    path = Path(source).expanduser()
    if not path.exists():
        raise InputError(f"{source}: no such file or folder")
    if is_geojson(path):
        return _read_geojson(GeoJson.of(path))
    if path.suffix == STORED_SUFFIX:
        return stored_chart(packed.read(path, _MOST_STORED_BYTES))
    files = tuple(s57_files.find_files(path))
    stamps = tuple((stat.st_size, stat.st_mtime_ns) for stat in (file.path.stat() for file in files))
    limits = (vessel.safety_depth_m, vessel.air_draught_m) if vessel else (SAFETY_DEPTH_M, None)
    return _read_s57(path, files, stamps, *limits)


@lru_cache(maxsize=4)
def stored_chart(content: bytes) -> Chart:
    """One out of a bag."""
    return Chart.from_bytes(content, "the recording")


def is_geojson(path: Path) -> bool:
    names = packed.names(path) if path.is_file() else []
    return len(names) == 1 and names[0].suffix.lower().endswith("json")


@lru_cache(maxsize=8)
def _read_s57(path: Path, files: tuple[File, ...], stamps: object, depth_m: float, air_m: float | None) -> Chart:
    # The key is all that the chart follows from, our own code included, so no entry is ever out of date.
    key = hashlib.sha256(repr((depth_m, air_m)).encode())
    for module in chart_module, s57, s57_files:
        key.update(Path(str(module.__file__)).read_bytes())
    for each in dict.fromkeys(file.path for file in files):
        try:
            with each.open("rb") as content:
                key.update(os.fsencode(each.name) + hashlib.file_digest(content, "sha256").digest())
        except OSError as error:
            raise InputError(f"{each}: {error.strerror}") from error
    entry = Path(platformdirs.user_cache_dir("rlca"), "charts", key.hexdigest()[:32])
    if (chart := _recall(entry)) is None:
        chart = s57.read_cells(s57_files.cells_among(list(files), path), str(path), depth_m, air_m)
        _store(entry, chart.to_bytes())
    return replace(chart, name=str(path))


def _recall(entry: Path) -> Chart | None:
    with contextlib.suppress(OSError):
        stored = entry.read_bytes()
        if hashlib.sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
            with contextlib.suppress(OSError):
                os.utime(entry)
            return Chart.from_bytes(stored[_DIGEST_BYTES:], str(entry))
    return None


def _store(entry: Path, content: bytes) -> None:
    """A full or read-only disk costs only time."""
    with contextlib.suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=entry.parent, delete=False) as file:
            file.write(hashlib.sha256(content).digest() + content)
        Path(file.name).replace(entry)
        for unused in sorted(entry.parent.iterdir(), key=os.path.getmtime)[:-_CACHED_CHARTS]:
            unused.unlink()
