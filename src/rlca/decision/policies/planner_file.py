"""A planner of one's own, named as FILE.py:Class: reading it, and saying in one line where it went wrong."""

import hashlib
import re
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from rlca.errors import InputError

_NAME = re.compile(r"(.+\.py)(?::([^:/]*))?", re.IGNORECASE | re.DOTALL)
_LONGEST_MESSAGE = 200


def split_name(name: str | Path) -> tuple[Path, str] | None:
    """The file and the class, if this names Python code at all."""
    parts = _NAME.fullmatch(str(name))
    return (Path(parts[1]).expanduser(), parts[2] or "") if parts else None


@dataclass(frozen=True)
class PlannerFile:
    """It carries the code, since a worker of a cluster may not see our files."""

    path: Path
    class_name: str
    code: bytes

    @classmethod
    def read(cls, path: Path, class_name: str) -> Self:
        if not class_name:
            raise InputError(f"{path}: name the planner's class too, as in {path}:Class")
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        return cls(path.absolute(), class_name, path.read_bytes())

    def load(self) -> Any:
        """Run the file, and return the class. Like a script, it can import the modules beside it."""
        module = ModuleType(f"rlca_planner_{hashlib.sha256(self.code).hexdigest()[:16]}")
        module.__file__, sys.modules[module.__name__] = str(self.path), module
        if str(self.path.parent) not in sys.path:
            sys.path.append(str(self.path.parent))
        try:
            exec(compile(self.code, self.path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.path}: cannot be loaded: it {self.blame(error)}") from error
        planners = [
            name for name, found in vars(module).items() if isinstance(found, type) and hasattr(found, "decide")
        ]
        if self.class_name not in planners:
            others = f"; it has {', '.join(planners)}" if planners else ""
            raise InputError(f"{self.path}: no class {self.class_name} with decide(own, targets, route, water){others}")
        return getattr(module, self.class_name)

    def blame(self, error: BaseException) -> str:
        """What was raised, and at which line of this file."""
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(self.path)
        ]
        where = f" at line {lines[-1]} of {self.path.name}" if lines else ""
        words = " ".join("".join(letter if letter.isprintable() else " " for letter in str(error)).split())
        return f"raised {type(error).__name__}{where}{': ' * bool(words)}{words[:_LONGEST_MESSAGE]}"
