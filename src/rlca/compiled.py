"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., object])

_CONSTANTS = ("defaults.py", "state.py", "units.py", "scenario.py")  # Kernels freeze values from these too.
_CONFIG: Any = numba.config  # It sets its attributes as it starts, out of a type checker's sight.
_PACKAGE = Path(__file__).resolve().parent


def _cache_folder() -> str:
    """A folder named after all kernel sources: Numba by itself misses a change in a callee's file."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_bytes()
        if b"@kernel" in source or path.name in _CONSTANTS:
            digest.update(source)
    return str(Path(_CONFIG.CACHE_DIR or platformdirs.user_cache_dir("rlca"), digest.hexdigest()[:16]))


_CACHE_FOLDER = _cache_folder()


class _LeanCache(FunctionCache):
    """Numba imports its whole compiler, and SciPy, before it looks in the cache: 0.4 s and 45 MB for each process.

    Loading a kernel that never allocates needs none of that, and a compilation sets it up by itself.
    """

    def load_overload(self, sig: object, target_context: object) -> object:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the result on disk. Kernels never allocate: callers pass arrays."""
    others_folder, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, _CACHE_FOLDER
    try:
        # Without reference counts (_nrt), passing arrays between kernels costs nothing.
        # Fast-math stays off: with it, a kernel just compiled and one loaded from the cache round differently.
        dispatcher = numba.njit(nogil=True, error_model="numpy", _nrt=False)(function)  # type: ignore[call-overload]
        dispatcher._cache = _LeanCache(function)
        return cast(Function, dispatcher)
    finally:
        _CONFIG.CACHE_DIR = others_folder
