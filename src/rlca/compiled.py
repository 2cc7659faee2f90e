"""How kernels are compiled and cached."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., object])

_CONFIG: Any = numba.config  # It sets its attributes as it starts, out of a type checker's sight.
_SOURCES = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(rb"(?m)^from (rlca[\w.]*) import (\([^)]*|.*)")


@cache
def _digest(module: str) -> str:
    """Of a module's source and all that it imports from this package. A name that is no module has none."""
    path = _SOURCES.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():
        return ""
    source = path.read_bytes()
    digest = hashlib.sha256(source)
    for origin, names in _IMPORT.findall(source):
        for name in origin, *(origin + b"." + name for name in re.findall(rb"\w+", names)):
            digest.update(_digest(name.decode()).encode())
    return digest.hexdigest()[:16]


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the result on disk. Kernels never allocate: callers pass arrays."""
    # Numba by itself misses a change in a callee's file, so the cache's folder is named after those too.
    others_folder = _CONFIG.CACHE_DIR
    _CONFIG.CACHE_DIR = str(Path(others_folder or platformdirs.user_cache_dir("rlca"), _digest(function.__module__)))
    try:
        # Without reference counts, passing arrays between kernels costs nothing. Only a private option (_nrt) says so.
        # Fast-math stays off: with it, a kernel just compiled and one loaded from the cache round differently.
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))  # type: ignore[call-overload]
    finally:
        _CONFIG.CACHE_DIR = others_folder
