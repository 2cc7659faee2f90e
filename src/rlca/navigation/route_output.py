"""Writing a route for chart plotters, and for the boat."""

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from rlca import __version__, wording
from rlca.state import Floats
from rlca.units import wrap_longitude


def write_gpx(path: Path, route_deg: Floats) -> None:
    """One GPX 1.1 route through rows of latitude and longitude, named after the file."""
    root = Element("gpx", version="1.1", creator=f"RLCA {__version__}", xmlns="http://www.topografix.com/GPX/1/1")
    route = SubElement(root, "rte")
    SubElement(route, "name").text = wording.printable(path.stem)
    for number, (lat, lon) in enumerate(route_deg, 1):
        point = SubElement(route, "rtept", lat=f"{lat:.7f}", lon=f"{wrap_longitude(lon):.7f}")
        SubElement(point, "name").text = f"WP{number:03d}"
    indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree(root).write(path, "utf-8", xml_declaration=True)
