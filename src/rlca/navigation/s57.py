"""Deriving a chart from S-57 cells, which GDAL decodes. The six-letter names are S-57's objects and attributes."""

import contextlib
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from rlca.errors import InputError
from rlca.navigation.chart import Chart, Lane, Mark, merged, polygons_of, thickened
from rlca.navigation.s57_files import Cell
from rlca.sensing.frame import LocalFrame
from rlca.state import Records

MAX_EXTENT_M = 1_000_000

_DEPTH_AREAS = ("DEPARE", "DRGARE")
_BUILT = ("LNDARE", "SLCONS", "PYLONS", "PONTON", "HULKES", "FLODOC", "OFSPLF", "DAMCON", "CAUSWY", "DYKCON", "DRYDOC")
_OBSTACLES = ("MORFAC", "PILPNT", "GATCON", "OILBAR", "FNCLNE")
_SUNKEN = ("UWTROC", "WRECKS", "OBSTRN", "MARCUL")
_OVERHEAD = ("BRIDGE", "CBLOHD", "PIPOHD", "CONVYR")
_RESTRICTED = ("RESARE", "MIPARE", "OSPARE", "DMPGRD", "SPLARE", "CBLARE", "PIPARE")
_MARKS = {
    **dict.fromkeys(("BOYLAT", "BCNLAT"), "lateral"),
    **dict.fromkeys(("BOYCAR", "BCNCAR"), "cardinal"),
    **dict.fromkeys(("BOYISD", "BCNISD"), "isolated_danger"),
    **dict.fromkeys(("BOYSAW", "BCNSAW"), "safe_water"),
    **dict.fromkeys(("BOYSPP", "BCNSPP", "BOYINB", "LITFLT", "LITVES"), "special"),
}
_SIDES = {1: "port", 2: "starboard", 3: "port", 4: "starboard"}  # 3 and 4 mark a fork, as the main channel has them.
_COLOURS = {"1": "white", "2": "black", "3": "red", "4": "green"}
_ENTRY_PROHIBITED, _PONTOON_BRIDGE, _COVERED, _METRES = "7", "6", 1, 1
_LOST_GEOMETRY = ("spatial record", "failed", "mismatch", "corrupt", "can't find")
_SEAM_M = 0.19
"""Neighbouring cells do not quite meet. Each one's water reaches this far past its edge."""
_GRID_M = 0.01
"""Corners are rounded to this, so that none is so near an edge that it crosses it in another frame."""


class _Split(NamedTuple):
    """A shape in two parts that overlap. The `core` meets no other cell's, so only rims need to be merged."""

    core: shapely.Geometry
    rim: shapely.Geometry


class _Piece(NamedTuple):
    """What one cell gives, within the `cover` where no cell of a larger scale does."""

    cover: shapely.Geometry
    water: _Split
    edge_dangers: Records
    land: _Split
    fairways: shapely.Geometry
    prohibited: shapely.Geometry
    lanes: list[Lane]
    marks: list[Mark]


class _Reader:
    """One cell with its updates applied. Shapes are in degrees until it has a `frame`."""

    def __init__(self, cell: Cell, folder: Path) -> None:
        self._where, self._path, self.frame = cell.files[0], folder / f"{cell.name}.000", None
        # GDAL wants real files, with the updates beside the cell and numbered from 1.
        for number, file in enumerate(cell.files):
            self._path.with_suffix(f".{number:03}").write_bytes(file.read())
        with self._gdal() as pyogrio:
            self._layers = {name for name, _ in pyogrio.list_layers(self._path)}
        _, scales, updates, units = self.read("DSID", "DSPM_CSCL", "DSID_UPDN", "DSPM_DUNI")
        if not (len(scales) and scales[0] > 0 and units[0] == _METRES):
            raise InputError(f"{self._where}: damaged: it gives no scale, or its depths are not in metres")
        if str(updates[0]) != str(cell.update):
            raise InputError(f"{cell.files[-1]}: damaged: the updates stop at {updates[0]}, and not at {cell.update}")
        self.scale = int(scales[0])
        shapes, kinds = self.read("M_COVR", "CATCOV")
        self.cover = shapes[kinds == _COVERED]
        if not len(self.cover):
            raise InputError(f"{self._where}: damaged: it does not say what it covers")

    def read(self, layer: str, *attributes: str) -> tuple[Records, ...]:
        """The valid shape of each object of a kind, then each attribute's values."""
        if layer not in self._layers:
            return np.empty(0, object), *(np.empty(0) for _ in attributes)
        with self._gdal() as pyogrio:
            meta, _, wkb, columns = pyogrio.raw.read(self._path, layer=layer, columns=attributes, UPDATES="APPLY")
            shapes = shapely.from_wkb([None] * len(columns[0]) if wkb is None else wkb)
        if not (np.abs(shapely.get_coordinates(shapes)) <= (360, 90)).all():
            raise InputError(f"{self._where}: damaged: a position of {layer} is not on the Earth")
        found, unknown = dict(zip(meta["fields"], columns, strict=True)), np.full(len(shapes), np.nan)
        return self.placed(shapes) if self.frame else shapes, *(found.get(name, unknown) for name in attributes)

    def placed(self, shapes: Records) -> Records:
        to_local = self.frame.to_local  # type: ignore[attr-defined]
        return shapely.make_valid(shapely.transform(shapes, lambda points: np.column_stack(to_local(*points.T[::-1]))))

    @contextlib.contextmanager
    def _gdal(self) -> Iterator[Any]:
        try:
            import pyogrio
        except ImportError as error:
            raise InputError(f"{self._where}: reading S-57 needs an extra: pip install 'rlca[charts]'") from error
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                yield pyogrio
            for message in (str(warning.message) for warning in caught):
                if any(words in message.lower() for words in _LOST_GEOMETRY):
                    raise ValueError(message)
        except (RuntimeError, ValueError, shapely.errors.ShapelyError) as error:
            cause = " ".join(str(error).replace(str(self._path), "it").split())
            raise InputError(f"{self._where}: damaged: {cause:.150}") from error


def read_cells(cells: list[Cell], name: str, safety_depth_m: float, air_draught_m: float | None) -> Chart:
    """Where cells overlap, the one of the largest scale counts."""
    with tempfile.TemporaryDirectory(prefix="rlca-") as folder:
        readers = sorted((_Reader(cell, Path(folder)) for cell in cells), key=lambda reader: reader.scale)
        west, south, east, north = shapely.total_bounds(readers[0].cover)
        frame = LocalFrame((south + north) / 2, (west + east) / 2)
        for reader in readers:
            reader.frame = frame  # type: ignore[assignment]
        covers = np.array([merged(reader.placed(reader.cover)) for reader in readers])
        if not np.abs(shapely.total_bounds(covers)).max() < MAX_EXTENT_M:
            raise InputError(f"{name}: its cells reach over {MAX_EXTENT_M // 1000} km; keep those that the boat needs")
        tree, pieces = shapely.STRtree(covers), []
        for index, (reader, cover) in enumerate(zip(readers, covers, strict=True)):
            better = tree.query(cover)
            if not (cover := polygons_of(cover - merged(covers[better[better < index]]))).is_empty:
                pieces.append(_piece(reader, frame, cover, safety_depth_m, air_draught_m))
    water = _joined([piece.water for piece in pieces], np.concatenate([piece.edge_dangers for piece in pieces]))
    if water.is_empty:
        raise InputError(f"{name}: has no water as deep as the safety depth of {safety_depth_m:g} m")
    return Chart(
        water,
        land=_joined([piece.land for piece in pieces]),
        coverage=_snapped(merged([_widened(piece.cover) for piece in pieces])),
        fairways=_snapped(merged([piece.fairways for piece in pieces])),
        prohibited=_snapped(merged([piece.prohibited for piece in pieces])),
        lanes=tuple(lane for piece in pieces for lane in piece.lanes),
        marks=tuple(mark for piece in pieces for mark in piece.marks),
        origin=(frame.lat, frame.lon),
        name=name,
        sources=tuple(f"{cell.name} edition {cell.edition} update {cell.update}" for cell in cells),
    )


def _piece(reader: _Reader, frame: LocalFrame, cover: Any, depth_m: float, air_draught_m: float | None) -> _Piece:
    reach = _widened(cover)
    shapely.prepare([cover, reach])

    def covered(shapes: Any, window: Any = cover) -> Records:
        shapes = np.array(shapes, object)
        shapes = shapes[shapely.intersects(window, shapes)]
        crossing = ~shapely.covers(window, shapes)
        shapes[crossing] = shapely.intersection(shapes[crossing], window)
        return shapes

    depths = (reader.read(layer, "DRVAL1") for layer in _DEPTH_AREAS)
    deep = polygons_of(merged(np.concatenate([shapes[least_m >= depth_m] for shapes, least_m in depths])) & cover)
    edge = cover.boundary.buffer(2.0, quad_segs=1)
    deep = merged([deep, _widened(deep & edge)])
    shapely.prepare([deep, edge])

    built = np.concatenate([reader.read(layer)[0] for layer in _BUILT])
    buoys, marks = _marks(reader)
    dangers = np.concatenate([built, buoys, *_other_dangers(reader, depth_m, air_draught_m)])
    dangers = covered(
        thickened(dangers[shapely.dwithin(deep, dangers, 2.0) | shapely.intersects(edge, dangers)]), reach
    )
    is_thin = shapely.get_dimensions(built) < 2
    built[is_thin] = thickened(built[is_thin])

    closed = [
        shape
        for layer in _RESTRICTED
        for shape, rules in zip(*reader.read(layer, "RESTRN"), strict=True)
        if _ENTRY_PROHIBITED in _listed(rules)
    ]
    lanes = []
    for shape, flow_deg in zip(*reader.read("TSSLPT", "ORIENT"), strict=True):
        if shape and np.isfinite(flow_deg) and not (part := polygons_of(shape & cover)).is_empty:
            lanes.append(Lane(part, frame.yaw(flow_deg, *frame.to_geodetic(*part.centroid.coords[0]))))
    inside = cover.buffer(-0.5, quad_segs=1)
    water, land = (
        _Split(polygons_of(shape & inside), polygons_of(shape & edge))
        for shape in (deep - merged(dangers), merged(covered(shapely.simplify(built, 0.5), reach)))
    )
    return _Piece(
        cover,
        water=water,
        edge_dangers=shapely.intersection(dangers[shapely.intersects(edge, dangers)], edge),
        land=land,
        fairways=_widened(merged(covered(reader.read("FAIRWY")[0]))),
        prohibited=merged(covered(thickened(np.array(closed, object)), reach)),
        lanes=lanes,
        marks=[mark for mark in marks if shapely.intersects_xy(cover, *mark[:2])],
    )


def _other_dangers(reader: _Reader, depth_m: float, air_draught_m: float | None) -> Iterator[Records]:
    """A depth or a clearance that is not known is not enough."""
    yield from (reader.read(layer)[0] for layer in _OBSTACLES)
    for layer in _SUNKEN:
        shapes, over_m = reader.read(layer, "VALSOU")
        yield shapes[~(over_m >= depth_m)]
    stakes = reader.read("FSHFAC")[0]
    yield stakes[shapely.get_dimensions(stakes) < 2]  # An area only warns that there may be some.
    bridges, kinds = reader.read("BRIDGE", "CATBRG")
    yield bridges[np.array([_PONTOON_BRIDGE in _listed(kind) for kind in kinds], bool)]
    for layer in _OVERHEAD if air_draught_m else ():
        # A bridge that opens counts as shut, and a cable by its safe clearance.
        shapes, *clearances_m = reader.read(layer, "VERCLR", "VERCCL", "VERCSA")
        yield shapes[~(np.fmin.reduce(clearances_m) > air_draught_m)]


def _marks(reader: _Reader) -> tuple[Records, list[Mark]]:
    shapes, marks = [], []
    for layer, kind in _MARKS.items():
        for shape, side, colours, name in zip(*reader.read(layer, "CATLAM", "COLOUR", "OBJNAM"), strict=True):
            if shape:
                its_kind = _SIDES.get(side, "special") if kind == "lateral" else kind
                colour = _COLOURS.get(next(iter(_listed(colours)), ""), "yellow")
                shapes.append(shape)
                at = shape.centroid
                marks.append(Mark(at.x, at.y, its_kind, colour, name if isinstance(name, str) else ""))
    return np.array(shapes, object), marks


def _listed(values: Any) -> list[str]:
    return list(values) if isinstance(values, np.ndarray) else []


def _widened(shape: shapely.Geometry) -> shapely.Geometry:
    return shape.buffer(_SEAM_M, quad_segs=1)


def _snapped(shape: shapely.Geometry) -> shapely.Geometry:
    return shapely.set_precision(shapely.set_precision(shape, _GRID_M), 0)


def _joined(shapes: list[_Split], less: Any = ()) -> shapely.Geometry:
    """The union of the cells' shapes, less some at their rims. It takes one pass, however many cells there are."""
    cores = shapely.MultiPolygon(list(shapely.get_parts([shape.core for shape in shapes])))
    rims = merged([shape.rim for shape in shapes]) - merged(np.array(less, object))
    return polygons_of(shapely.set_precision(shapely.union(cores, rims, grid_size=_GRID_M), 0))
