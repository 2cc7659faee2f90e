"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., object])

_CONSTANTS = ("defaults.py", "state.py", "units.py", "scenario.py")  # Kernels freeze values from these too.
_PACKAGE = Path(__file__).resolve().parent
# Every fast-math licence but those that assume away NaN and infinity, which mark absent values here.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def _cache_folder() -> str:
    """A folder named after all kernel sources: Numba by itself misses a change in a callee's file."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_bytes()
        if b"@kernel" in source or path.name in _CONSTANTS:
            digest.update(source)
    return str(Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("rlca"), digest.hexdigest()[:16]))


_CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the result on disk. Kernels never allocate: callers pass arrays."""
    others_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        # Without reference counts (_nrt), passing arrays between kernels costs nothing.
        options = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": _FAST_MATH, "_nrt": False}
        return cast(Function, numba.jit(nopython=True, **options)(function))
    finally:
        numba.config.CACHE_DIR = others_folder
