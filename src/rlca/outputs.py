"""Where a run leaves its files."""

import itertools
import time
from pathlib import Path


def output_folder(out: str | Path | None, name: str) -> Path:
    """`out`, or else a name under `runs/` that no earlier run has taken. The folder is not made yet."""
    if out:
        return Path(out).expanduser()
    stem = f"{Path(name).stem}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (Path("runs", f"{stem}-{count}" if count > 1 else stem) for count in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())
