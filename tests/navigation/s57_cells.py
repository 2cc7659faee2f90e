"""Writes small S-57 cells and updates, in metres about FRAME's origin."""

import struct
from collections import Counter

import shapely

from rlca.sensing.frame import LocalFrame

FRAME = LocalFrame(50, -4)
OBJECTS = {"BOYLAT": 17, "BRIDGE": 11, "DEPARE": 42, "FAIRWY": 51, "LNDARE": 71, "RESARE": 112, "SLCONS": 122}
OBJECTS |= {"TSSLPT": 148, "UWTROC": 153, "M_COVR": 302}
ATTRIBUTES = {"CATCOV": 18, "CATLAM": 36, "COLOUR": 75, "DRVAL1": 87, "OBJNAM": 116, "ORIENT": 117, "RESTRN": 131}
ATTRIBUTES |= {"VALSOU": 179, "VERCLR": 181}
FIELDS = {
    "DSID": (
        "RCNM!RCID!EXPP!INTU!DSNM!EDTN!UPDN!UADT!ISDT!STED!PRSP!PSDN!PRED!PROF!AGEN!COMT",
        "b11,b14,2b11,3A,2A(8),R(4),b11,2A,b11,b12,A",
    ),
    "DSSI": ("DSTR!AALL!NALL!NOMR!NOCR!NOGR!NOLR!NOIN!NOCN!NOED!NOFA", "3b11,8b14"),
    "DSPM": ("RCNM!RCID!HDAT!VDAT!SDAT!CSCL!DUNI!HUNI!PUNI!COUN!COMF!SOMF!COMT", "b11,b14,3b11,b14,4b11,2b14,A"),
    "VRID": ("RCNM!RCID!RVER!RUIN", "b11,b14,b12,b11"),
    "VRPT": ("*NAME!ORNT!USAG!TOPI!MASK", "B(40),4b11"),
    "SG2D": ("*YCOO!XCOO", "2b24"),
    "FRID": ("RCNM!RCID!PRIM!GRUP!OBJL!RVER!RUIN", "b11,b14,2b11,2b12,b11"),
    "FOID": ("AGEN!FIDN!FIDS", "b12,b14,b12"),
    "ATTF": ("*ATTL!ATVL", "b12,A"),
    "FSPT": ("*NAME!ORNT!USAG!MASK", "B(40),3b11"),
}
POINT, NODE, EDGE = 110, 120, 130


def record(fields, leader=" D     {:05}   5504"):
    directory = body = b""
    for tag, content in fields:
        directory += f"{tag}{len(content) + 1:05}{len(body):05}".encode()
        body += content + b"\x1e"
    base = 25 + len(directory)
    return f"{base + len(body):05}{leader.format(base)}".encode() + directory + b"\x1e" + body


def places(points):
    return b"".join(struct.pack("<2i", *(round(deg * 1e7) for deg in FRAME.to_geodetic(*each))) for each in points)


def cell(name, objects, scale=12_000, edition=1, update=0):
    """`objects` are (kind, shape, attributes). An update, whose `name` does not end in .000, adds them."""
    rows, counts = [], Counter()

    def vector(kind, *fields):
        counts[kind] += 1
        number = 1000 * update + counts[kind]
        rows.append([("VRID", struct.pack("<BIHB", kind, number, 1, 1)), *(each for each in fields if each[1])])
        return struct.pack("<BI", kind, number)

    features = []
    for number, (kind, shape, attributes) in enumerate(objects, 1000 * update + 1):
        points, primitive = shapely.get_coordinates(shape), shapely.get_dimensions(shape) + 1
        first = last = link = vector(POINT if primitive == 1 else NODE, ("SG2D", places(points[:1])))
        if primitive > 1:
            last = vector(NODE, ("SG2D", places(points[-1:]))) if primitive == 2 else first
            ends = first + b"\xff\xff\x01\xff" + last + b"\xff\xff\x02\xff"
            link = vector(EDGE, ("VRPT", ends), ("SG2D", places(points[1:-1])))
        values = b"".join(struct.pack("<H", ATTRIBUTES[k]) + f"{v}\x1f".encode() for k, v in attributes.items())
        identity = struct.pack("<BIBBHHB", 100, number, primitive, 2, OBJECTS[kind], 1, 1)
        fields = [("FRID", identity), ("FOID", struct.pack("<HIH", 540, number, 1)), ("ATTF", values)]
        features.append([*(each for each in fields if each[1]), ("FSPT", link + b"\x01\x01\xff")])

    is_base = name.endswith(".000")
    texts = f"{name}\x1f{edition}\x1f{update}\x1f202601012026010103.1\x01\x1f2.0\x1f\x01\x1c\x02\x1f".encode()
    totals = struct.pack("<3B8I", 2, 1, 1, 0, 0, len(features), 0, counts[POINT], counts[NODE], counts[EDGE], 0)
    heads = [[("DSID", struct.pack("<BIBB", 10, 1, 2 - is_base, 5) + texts), ("DSSI", totals)]]
    if is_base:
        heads.append([("DSPM", struct.pack("<BI3BI4B2I", 20, 1, 2, 17, 23, scale, 1, 1, 1, 1, 10**7, 10) + b"\x1f")])
    described = [("0000", b"0000;&   \x1f"), ("0001", b"0500;&   Record\x1f\x1f(b12)")]
    for tag, (names, formats) in FIELDS.items():
        described.append((tag, f"{1 + names.startswith('*')}600;&   {tag}\x1f{names}\x1f({formats})".encode()))
    data = (record([("0001", struct.pack("<H", n)), *row]) for n, row in enumerate(heads + rows + features, 1))
    return record(described, "3LE1 09{:05} ! 5504") + b"".join(data)


def sea(west, south, east, north, depth_m=10):
    square = shapely.box(west, south, east, north)
    return [("M_COVR", square, {"CATCOV": 1}), ("DEPARE", square, {"DRVAL1": depth_m})]
