"""Finding S-57 cells with their updates, and refusing those that are not whole.

GDAL reads what it can of a damaged cell, and stops at a missing update without a word. Either could lose a rock, so
the ISO 8211 records, the numbers of the updates and the catalogue's checksums are checked here first.
"""

import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rlca import packed
from rlca.errors import InputError

MAX_CELLS = 500
MAX_FILE_BYTES = 64 * 2**20  # The standard allows a cell 5 MB.
MAX_FILES_SEARCHED = 100_000

_CATALOGUE = "CATALOG.031"
_NUMBERED = re.compile(r"\.\d{3}")
_CELL_NAME = re.compile(r"[A-Z][A-Z\d]\d\w{5}")
_LEADER_BYTES = 24
_END_OF_TEXT = b"\x1f"


class File(NamedTuple):
    """A file on disk, or the `member` of a packed one."""

    path: Path
    member: Path

    def __str__(self) -> str:
        return str(self.path / self.member if self.path.suffix.lower() == ".zip" else self.path)

    @property
    def name(self) -> str:
        return self.member.name.upper()

    @property
    def folder(self) -> Path:
        return Path(str(self)).parent

    def read(self) -> bytes:
        with packed.open_file(self.path, self.member) as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"{self}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        return content


class Cell(NamedTuple):
    """`files` are its base and then each update to apply, in order."""

    name: str
    edition: int
    update: int
    files: tuple[File, ...]


class _Issue(NamedTuple):
    edition: int
    update: int
    file: File


def find_files(path: Path) -> list[File]:
    """The cells, updates and catalogues in a folder or a zip, or those that belong with one cell."""
    stem = None if path.is_dir() or path.suffix.lower() == ".zip" else packed.name(path).stem.upper()
    found = []
    for count, each in enumerate(path.rglob("*") if path.is_dir() else path.parent.iterdir() if stem else [path]):
        if count > MAX_FILES_SEARCHED:
            raise InputError(
                f"{path}: more than the limit of {MAX_FILES_SEARCHED:,} files; name the charts' own folder"
            )
        is_wanted = not stem or each.name.upper().startswith((f"{stem}.", _CATALOGUE))
        if is_wanted and each.is_file() and not each.name.startswith("."):
            found += [File(each, member) for member in packed.names(each) if _NUMBERED.fullmatch(member.suffix)]
    if (cells := len({file.name for file in found if file.name.endswith(".000")})) > MAX_CELLS:
        raise InputError(f"{path}: {cells} cells, over the limit of {MAX_CELLS}; keep those that the boat needs")
    return sorted(found)


def cells_among(files: list[File], where: Path) -> list[Cell]:
    """The latest edition of each cell that is not cancelled."""
    by_name, checksums = defaultdict(list), dict[tuple[Path, str], tuple[str, File]]()
    for file in files:
        if file.name == _CATALOGUE:
            checksums |= _checksums(file)
        else:
            by_name[file.name[:-4]].append(file)
    cells = []
    for name, its_files in sorted(by_name.items()):
        if any(file.name.endswith(".000") for file in its_files):
            cells.append(_latest(name, [_issue(file, checksums) for file in its_files]))
        elif _CELL_NAME.fullmatch(name):
            raise InputError(f"{its_files[0]}: an update without its cell, {name}.000")
    if not any(cells):
        cause = "its updates cancel every cell" if cells else "holds no S-57 cell (*.000), and is not GeoJSON"
        raise InputError(f"{where}: {cause}")
    return list(filter(None, cells))


def _latest(name: str, issues: list[_Issue]) -> Cell | None:
    base = max(issue for issue in issues if issue.file.name.endswith(".000"))
    updates = {}
    for issue in issues:
        if issue.file.name.endswith(".000"):
            continue
        if issue.edition > base.edition:
            raise InputError(f"{issue.file}: updates edition {issue.edition}, but the cell is edition {base.edition}")
        if issue.edition == 0 and issue.update > base.update:
            return None
        # Unpacking a new edition over an old one leaves the old updates behind. A re-issue holds its earlier ones.
        if issue.edition == base.edition and issue.update > base.update:
            updates[issue.update] = issue.file
    for expected, number in enumerate(sorted(updates), base.update + 1):
        if number != expected:
            raise InputError(f"{updates[number]}: the update before it, {name}.{expected:03}, is missing")
    return Cell(name, base.edition, base.update + len(updates), (base.file, *map(updates.get, sorted(updates))))  # type: ignore[arg-type]


def _issue(file: File, checksums: dict[tuple[Path, str], tuple[str, File]]) -> _Issue:
    content = file.read()
    if not re.match(rb"\d{5}[123 ]L", content):
        cause = "it is encrypted (S-63), which RLCA cannot read, or damaged" if content else "it is empty"
        raise InputError(f"{file}: not an S-57 file: {cause}")
    try:
        _, first, *others = _records(content)
        fields = _fields(first)
        _, edition, update, _ = fields[b"DSID"][7:].split(_END_OF_TEXT, 3)
        issue, declared = _Issue(int(edition), int(update), file), sum(struct.unpack("<8I", fields[b"DSSI"][3:35]))
        held = sum(b"VRID" in record[:50] or b"FRID" in record[:50] for record in others)
        if held < declared:
            raise ValueError(f"it ends after {held} of its {declared} records")
    except (KeyError, ValueError, struct.error) as error:
        cause = str(error) if str(error).startswith("it ") else "its first records cannot be read"
        raise InputError(f"{file}: damaged: {cause}") from error
    checksum, catalogue = checksums.get((file.folder, file.name), ("", file))
    actual = zlib.crc32(content)
    # Producers differ in the order of a checksum's bytes.
    if checksum not in ("", actual.to_bytes(4, "big").hex(), actual.to_bytes(4, "little").hex()):
        raise InputError(f"{file}: damaged: it does not match its checksum in {catalogue}")
    return issue


def _checksums(catalogue: File) -> dict[tuple[Path, str], tuple[str, File]]:
    """By each file's folder and name. Files may lie as they were shipped, or all beside the catalogue."""
    found = {}
    try:
        for record in list(_records(catalogue.read()))[1:]:
            listed, *_, checksum, _, _ = _fields(record)[b"CATD"][12:].decode("latin-1").split(_END_OF_TEXT.decode())
            path = catalogue.folder / listed.replace("\\", "/")
            for folder in path.parent, catalogue.folder:
                found[folder, path.name.upper()] = checksum.lower().zfill(8) if checksum else "", catalogue
    except (KeyError, ValueError) as error:
        raise InputError(f"{catalogue}: damaged; the cells can be read without it") from error
    return found


def _records(content: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(content):
        digits = content[start : start + 5]
        if not digits.strip(b"\x00\x1a\r\n ") and not content[start:].strip(b"\x00\x1a\r\n "):
            return
        # A record too long for five digits gives its length as 0.
        size = int(digits) or _extent(content[start : start + 100_000]) if digits.isdigit() else 0
        record = content[start : start + size]
        if size <= _LEADER_BYTES or len(record) < size or b"\x1e" not in record[-2:]:
            raise ValueError(f"it is cut short or broken at byte {start:,}")
        yield record
        start += size


def _directory(record: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each field's tag, start and end."""
    base, size_digits, place_digits = int(record[12:17]), int(record[20:21]), int(record[21:22])
    for entry in range(_LEADER_BYTES, base - 1, 4 + size_digits + place_digits):
        middle = entry + 4 + size_digits
        start = base + int(record[middle : middle + place_digits])
        yield record[entry : entry + 4], start, start + int(record[entry + 4 : middle])


def _extent(record: bytes) -> int:
    return max(end for _, _, end in _directory(record))


def _fields(record: bytes) -> dict[bytes, bytes]:
    return {tag: record[start:end] for tag, start, end in _directory(record)}
