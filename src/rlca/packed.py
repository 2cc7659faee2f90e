"""The one opener of users' files, plain or packed. The name's last suffix says how a file is packed."""

import bz2
import contextlib
import gzip
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from rlca.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
    ".zstd": zstd.open,
}
_ZIPS = (".zip", ".kmz")
_DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError)


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in (*_ZIPS, *_OPENERS)


def names(path: Path) -> list[Path]:
    """What the files in `path` are called once unpacked: `a.gpx` for `a.gpx.gz`. Only a zip can hold several."""
    if path.suffix.lower() not in _ZIPS:
        return [Path(path.stem if is_packed(path) else path.name)]
    with _explained(path), _zip(path, path) as bundle:
        return [Path(member.filename) for member in _members(bundle)]


def name(path: Path) -> Path:
    """The same, where there must be one file."""
    found = names(path)
    if path.suffix.lower() == ".kmz":  # Google Earth packs its icons too.
        found = [each for each in found if each.suffix.lower() == ".kml"]
    if len(found) != 1:
        listed = ", ".join(f"{each.name!r:.40}" for each in found[:5]) or "nothing"
        raise InputError(f"{path}: must hold one file, and holds {listed}")
    return found[0]


@contextlib.contextmanager
def open_file(path: Path, member: Path | None = None, raw: IO[bytes] | None = None) -> Iterator[IO[bytes]]:
    """The unpacked bytes of the one file in `path`, or of `member` among its `names`. Damage is an InputError.

    `raw` is `path` already open, for a caller that shows progress.
    """
    member, suffix = member or name(path), path.suffix.lower()
    with _explained(path), contextlib.ExitStack() as stack:
        file = raw or stack.enter_context(path.open("rb"))
        if suffix in _ZIPS:
            bundle = stack.enter_context(_zip(path, file))
            with _explained(path, RuntimeError, ValueError):  # A password, or a method that Python lacks.
                entry = next(each for each in _members(bundle) if Path(each.filename) == member)
                file = stack.enter_context(bundle.open(entry.filename))
        elif suffix in _OPENERS:
            file = stack.enter_context(_OPENERS[suffix](file, "rb"))
        yield file


def read(path: Path, most_bytes: int) -> bytes:
    """The whole of a file. The limit is on its unpacked size."""
    content = bytearray()
    with open_file(path) as file:
        while block := file.read(2**16):
            content += block
            if len(content) > most_bytes:
                raise InputError(f"{path}: larger than the limit of {most_bytes >> 20} MiB")
    return bytes(content)


def _zip(path: Path, source: Path | IO[bytes]) -> zipfile.ZipFile:
    with _explained(path, RuntimeError, ValueError):
        return zipfile.ZipFile(source)


def _members(bundle: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Less folders, and the hidden files that macOS adds."""
    return [each for each in bundle.infolist() if each.filename.rpartition("/")[2][:1] not in ("", ".")]


@contextlib.contextmanager
def _explained(path: Path, *more: type[Exception]) -> Iterator[None]:
    kinds: tuple[type[Exception], ...] = (*_DAMAGE, *more)
    try:
        yield
    except kinds as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or str(error) or 'cut short'}") from error
